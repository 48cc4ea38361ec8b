package dev.calve.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A table that calve works on, and its twin, which only ever sees Hive's statements. */
public record Twins(SqlTable tested, SqlTable twin) {
  /** What DESCRIBE shows of a definition, beside the columns. */
  private static final Set<String> DEFINITION =
      Set.of("Type", "Provider", "Location", "Serde Library", "InputFormat", "OutputFormat");

  public static Twins in(Warehouse warehouse) {
    return of(warehouse.table("t"));
  }

  public static Twins of(SqlTable tested) {
    return new Twins(tested, tested.warehouse().table("twin_of_" + tested.table()));
  }

  public Twins both(String... statements) {
    twin.sql(statements);
    tested.sql(statements);
    return this;
  }

  /** The same definition and partitions, and the same rows in the same folders. */
  public void assertAlike() {
    List<String> expected = definition(twin);
    assertThat(definition(tested)).as("the definition").isEqualTo(expected);
    if (expected.stream().anyMatch(line -> line.startsWith("# Partition Information"))) {
      assertThat(tested.sql("SHOW PARTITIONS ${t}").lines())
          .isEqualTo(twin.sql("SHOW PARTITIONS ${t}").lines());
    }
    assertThat(rowsAndFolders(tested)).as("the rows").isEqualTo(rowsAndFolders(twin));
  }

  /** Runs statements on both, which must then hold the same rows in the same folders. */
  public void assertAlikeAfter(String... statements) {
    both(statements);
    assertThat(rowsAndFolders(tested))
        .as("the rows after %s", List.of(statements))
        .isEqualTo(rowsAndFolders(twin));
  }

  private static List<String> definition(SqlTable table) {
    List<String> lines = new ArrayList<>();
    boolean details = false;
    for (List<Object> row : table.sql("DESCRIBE TABLE EXTENDED ${t}").values()) {
      details |= row.get(0).equals("# Detailed Table Information");
      if (!details || DEFINITION.contains(row.get(0))) {
        lines.add(relative(table, row.get(0) + " " + row.get(1)));
      }
    }
    return lines;
  }

  private static List<String> rowsAndFolders(SqlTable table) {
    return table
        .sql("SELECT *, regexp_replace(input_file_name(), '/[^/]*$', '') FROM ${t}")
        .lines()
        .stream()
        .map(row -> relative(table, row))
        .toList();
  }

  private static String relative(SqlTable table, String text) {
    return text.replace("file:///", "file:/").replace(table.folder(), "${folder}");
  }
}
