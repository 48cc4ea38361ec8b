package dev.calve.e2e.harness;

import dev.calve.sandbox.spark.Rows;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A scenario's own database, and the folder in which its managed tables lie. */
public record Database(String name, Path folder) {
  /** {@code database.table}. */
  public String table(String table) {
    return name + "." + table;
  }

  /** Fills in {@code ${db}} and {@code ${dir}}. */
  public String expand(String text) {
    return text.replace("${db}", name).replace("${dir}", folder.toString());
  }

  /** Runs statements, {@linkplain #expand expanded}, in a fresh session of the shared Spark. */
  public Rows sql(String first, String... more) {
    return Lake.spark()
        .sql(expand(first), Stream.of(more).map(this::expand).toArray(String[]::new));
  }
}
