package dev.calve.sandbox.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.spark.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows the service assessing the tables that no rule names yet, and proposing waves. */
final class Waves {
  private static final String COLUMNS = "(id BIGINT, amount INT)";

  /** {@code files} stands for the table's size. */
  private record Table(String name, String owner, boolean text, int files, int idleDays) {}

  private static final List<Table> TABLES =
      List.of(
          new Table("archive.orders_2023", "billing", false, 9, 700),
          new Table("archive.orders_2024", "billing", false, 12, 400),
          new Table("archive.campaigns", "marketing", false, 3, 90),
          new Table("archive.shipments", "logistics", false, 6, 200),
          new Table("archive.price_lists", "billing", true, 2, 300),
          new Table("archive.surveys", "marketing", true, 1, 60),
          new Table("marketing.leads", "marketing", false, 4, 0),
          new Table("marketing.mailings", "marketing", true, 2, 1),
          new Table("marketing.spend", "marketing", false, 2, 2),
          new Table("warehouse.carriers", "logistics", false, 1, 45),
          new Table("warehouse.scans", "logistics", false, 8, 0),
          new Table("warehouse.stock", "logistics", false, 5, 0));

  private Waves() {}

  static void show(Stage stage) {
    Screen.step("The rest of the warehouse, which no rule names yet");
    stage.runScript("rest.sql");
    try (Session session = stage.spark().session()) {
      TABLES.forEach(table -> create(session, stage.folder().resolve("data"), table));
      session.sql(
          "CREATE VIEW marketing.budget AS SELECT sum(amount) AS total FROM marketing.spend");
      session.sql(
          "CREATE VIEW warehouse.low_stock AS SELECT id FROM warehouse.stock WHERE amount < 5");
    }
    stage
        .statuses()
        .await(
            Stream.concat(
                    TABLES.stream().map(Table::name),
                    Stream.of("marketing.budget", "warehouse.low_stock", "warehouse.sensors"))
                .collect(Collectors.toMap(name -> name, name -> "hive")),
            stage::publishEvents);

    Screen.step("The service assesses them by itself, and proposes waves");
    Supplier<JsonNode> overview = () -> stage.service().get("/api/v1/overview");
    stage
        .service()
        .child()
        .await(
            "all was assessed",
            () -> {
              // The overview is a moment old, and may not have the new tables yet.
              JsonNode totals = overview.get().path("warehouse");
              return totals.path("tables").asInt() + totals.path("others").asInt()
                      == stage.statuses().count()
                  && totals.path("notAssessed").asInt() == 0;
            });
    for (JsonNode wave : overview.get().path("waves")) {
      Screen.line(
          "Wave %s  %-22s %2s of them. %s"
              .formatted(
                  wave.path("number"),
                  wave.path("title").asText(),
                  wave.path("tables"),
                  wave.path("reason").asText()));
    }
  }

  /** Copies of one sample file are much quicker than a Spark job for each table. */
  private static void create(Session session, Path data, Table table) {
    Path folder = Folders.create(data.resolve(table.name()));
    FileTime written = FileTime.from(Instant.now().minus(Duration.ofDays(table.idleDays())));
    try (Stream<Path> samples =
        Files.list(data.resolve(table.text() ? "sample-text" : "sample-parquet"))) {
      Path sample =
          samples
              .filter(file -> file.getFileName().toString().startsWith("part-"))
              .findFirst()
              .orElseThrow();
      for (int i = 0; i < table.files(); i++) {
        Files.setLastModifiedTime(Files.copy(sample, folder.resolve("part-" + i)), written);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    session.sql(
        "CREATE EXTERNAL TABLE %s %s %s LOCATION '%s'"
            .formatted(
                table.name(),
                COLUMNS,
                table.text()
                    ? "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
                    : "STORED AS PARQUET",
                folder));
    session.setOwner(table.name(), table.owner());
  }
}
