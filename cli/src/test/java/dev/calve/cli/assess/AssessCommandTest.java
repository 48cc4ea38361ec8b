package dev.calve.cli.assess;

import static dev.calve.cli.ScriptedEngine.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.cli.ScriptedEngine;
import dev.calve.core.CalveException;
import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AssessCommandTest {
  private static final String ODD = "=1+1, \"<script>\"\nnext";

  @TempDir Path folder;

  private final ScriptedEngine engine =
      new ScriptedEngine()
          .with(
              status("sales.small", Phase.HIVE).withPlan(plan(Plan.Strategy.REFERENCE, 1 << 10, 0)))
          .with(
              status("sales.large", Phase.HIVE)
                  .withPlan(plan(Plan.Strategy.REFERENCE, 5L << 30, 0)))
          .with(
              status("sales.text", Phase.HIVE)
                  .withPlan(plan(Plan.Strategy.REWRITE, 3 << 20, 1 << 20)))
          .with(
              status(
                  "sales.txn",
                  Phase.BLOCKED,
                  Finding.blocker(Code.TRANSACTIONAL, ODD, "Convert its tables.")))
          .with(status("sales.done", Phase.CONVERTED))
          .with(
              "sales.worn",
              () -> {
                throw CalveException.failed("No access.");
              });

  private static Plan plan(Plan.Strategy strategy, long bytes, long rewrite) {
    return new Plan(
        strategy, 3, 12, bytes, Long.signum(rewrite), rewrite, Instant.EPOCH, List.of(), 125L);
  }

  @Test
  void theTerminalGetsATableTotalsAndEachEnginesSettings() {
    assertThat(engine.calve("assess").out())
        .containsSubsequence(
            "sales.large", "sales.text", "sales.small", "Remedy: Convert its tables.")
        .containsPattern("Needs a rewrite: +1 table +3 MiB, of which 1 MiB to rewrite, about 2m 5s")
        .contains(
            "spark_catalog.type hive",
            "hive.metastore.uri=thrift://127.0.0.1:9083",
            "Hive:",
            "Athena:");
    assertThat(engine.requests).allMatch(request -> request.action() == Action.ASSESS);
    assertThat(engine.calve("assess", "--catalog", "glue").out())
        .contains("spark_catalog.type glue", "iceberg.catalog.type=glue");
  }

  @Test
  void sparkDefaultsPrintsTheSameLinesAndAsksNoEngine() {
    List<String> lines = engine.calve("spark-defaults").out().lines().toList();
    assertThat(engine.requests).isEmpty();
    assertThat(lines)
        .allMatch(line -> line.matches("spark\\.\\S+ \\S+"))
        .anyMatch(line -> line.matches("spark.jars .*calve-extension.jar"));
    assertThat(engine.calve("assess").out().lines().map(String::strip)).containsSequence(lines);
  }

  @Test
  void aPolicyIsPreviewedWithItsRulesOptions() throws IOException {
    engine.with(
        status("sales.done", Phase.CONVERTED)
            .withEvolution(
                new EvolutionPlan(
                    List.of("partition by hour(ts) instead of dt"), null, List.of(), 0, 0)));
    Path policy =
        Files.writeString(
            folder.resolve("policy.yaml"),
            "rules: [{tables: [sales.text, sales.done], convert: in-place, allowRewrite: true, partitionBy: [hour(ts)]}]");

    assertThat(engine.calve("assess", "--policy", policy.toString()).out())
        .containsPattern(
            "sales.text +Rule 1 .* says to convert the table in place. Once it is Iceberg, the rule partitions it by hour")
        .containsPattern("sales.done +Rule 1 .* says to partition by hour\\(ts\\) instead of dt")
        .containsPattern("sales.small +No rule matches");
    assertThat(engine.requests).allMatch(r -> r.action() == Action.ASSESS || r.dryRun());
    assertThat(engine.requests)
        .filteredOn(r -> r.table().table().equals("text"))
        .allMatch(r -> r.options().allowRewrite());
  }

  @Test
  void csvCellsAreNeverFormulas() throws IOException {
    Path csv = folder.resolve("a.csv");
    engine.calve("assess", "--csv", csv.toString(), "--json");
    List<CSVRecord> rows =
        CSVParser.parse(Files.readString(csv), CSVFormat.RFC4180.builder().setHeader().get())
            .getRecords();

    assertThat(rows)
        .extracting(r -> r.get("readiness"))
        .containsExactly("ready", "rewrite", "ready", "iceberg", "blocked", "failed");
    assertThat(rows.get(1).get("bytes_to_rewrite")).isEqualTo("1048576");
    assertThat(rows.get(1).get("estimated_seconds")).isEqualTo("125");
    assertThat(rows.get(4).get("messages")).isEqualTo("'" + ODD);
  }

  @Test
  void thePageStandsAloneAndKeepsTextAsText() throws IOException {
    Path html = folder.resolve("a.html");
    engine.calve("assess", "--html", html.toString());
    assertThat(Files.readString(html))
        .containsSubsequence(
            "id=\"ready\"",
            "sales.large",
            "sales.small",
            "id=\"rewrite\"",
            "sales.text",
            "id=\"blocked\"",
            "&lt;script&gt;",
            "No access.")
        .doesNotContain("<script", "src=", "<link", "http://", "https://");
  }
}
