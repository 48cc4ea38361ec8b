package dev.calve.e2e.conversion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Checkout;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
class CustomSerDeTest {
  private static final String SOURCE =
      """
      package example;

      public class Shouting extends org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe {
        public Shouting() throws Exception {}

        @Override
        public Object doDeserialize(org.apache.hadoop.io.Writable line) throws org.apache.hadoop.hive.serde2.SerDeException {
          return super.doDeserialize(new org.apache.hadoop.io.Text(line.toString().toUpperCase(java.util.Locale.ROOT)));
        }
      }
      """;

  @Test
  void itIsAFindingUntilItsJarIsGiven() throws IOException {
    Database database = Lake.database("custom_serde");
    Files.writeString(
        Files.createDirectories(database.folder().resolve("logs")).resolve("a.txt"), "quiet\n");
    TableName name = TableName.parse(database.table("logs"));
    database.sql(
        "CREATE EXTERNAL TABLE ${db}.logs (line STRING) STORED AS TEXTFILE LOCATION '${dir}/logs'");
    setSerDe(name, "example.Shouting");

    TableStatus without =
        Lake.run(Action.MIGRATE, name.toString(), Lake.options(true, VerifyLevel.SAMPLE));
    assertThat(without.findings())
        .filteredOn(Finding::blocks)
        .extracting(Finding::code)
        .containsExactly(Code.MISSING_SERDE);

    Calve.onLake()
        .run("migrate", name.toString(), "--allow-rewrite", "--jar", jar().toString())
        .expect(0);
    assertThat(database.sql("SELECT * FROM ${db}.logs").lines()).containsExactly("QUIET");
  }

  /** Through the catalog itself, since Spark would want to load the class. */
  private static void setSerDe(TableName name, String serde) {
    try (Storage storage = Storages.open(Map.of(), Map.of());
        Catalog catalog = Catalogs.open(Lake.metastore().uri(), Map.of(), Map.of(), storage)) {
      Entry entry = catalog.find(name).orElseThrow();
      HiveTable table =
          Json.read(
              Json.text(entry.table()).replace(entry.table().layout().serde(), serde),
              HiveTable.class);
      catalog.unregister(name);
      catalog.recreate(entry, table);
    }
  }

  private static Path jar() throws IOException {
    Path folder = Lake.folder("serde");
    Path source = Files.writeString(folder.resolve("Shouting.java"), SOURCE);
    String classPath;
    try (Stream<Path> jars = Files.list(Checkout.root().resolve("jobs/target/lib"))) {
      classPath =
          jars.map(Path::toString)
              .filter(jar -> jar.matches(".*/(hive|hadoop-client)-[^/]*"))
              .collect(Collectors.joining(File.pathSeparator));
    }
    Path classes = folder.resolve("classes");
    Path jar = folder.resolve("serde.jar");
    run("javac", "-proc:none", "-cp", classPath, "-d", classes.toString(), source.toString());
    run("jar", "--create", "--file", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
