package dev.calve.cli.assess;

import static dev.calve.cli.ScriptedEngine.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.cli.ScriptedEngine;
import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.policy.Policy;
import dev.calve.core.policy.Rule;
import dev.calve.core.status.Kind;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.Totals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WavesTest {
  private final Instant old = Instant.now().minus(Duration.ofDays(8));
  private final Instant fresh = Instant.now().minus(Duration.ofDays(6));

  @TempDir Path folder;

  private final ScriptedEngine engine =
      new ScriptedEngine()
          .with(table("a.viewed", old, 0).withViews(List.of(TableName.parse("a.view"))))
          .with(table("a.viewed_text", old, 512).withViews(List.of(TableName.parse("a.view"))))
          .with(table("a.busy", fresh, 0))
          .with(table("a.busy_text", fresh, 1024))
          .with(table("b.cold", old, 0))
          .with(table("b.<odd>, #1: \"x\"", old, 0))
          .with(table("b.cold_text", old, 2048))
          .with(
              status("a.view", Phase.BLOCKED, Finding.blocker(Code.VIEW, "A view.", "None."))
                  .withKind(Kind.VIEW))
          .with(status("b.done", Phase.CONVERTED))
          .with(status("b.done_hive", Phase.HIVE).withKind(Kind.MIRROR))
          .with(status("b.cold_iceberg", Phase.CONVERTED).withKind(Kind.SNAPSHOT));

  private static TableStatus table(String name, Instant lastWrite, long rewrite) {
    Plan.Strategy strategy = rewrite == 0 ? Plan.Strategy.REFERENCE : Plan.Strategy.REWRITE;
    return status(name, Phase.HIVE)
        .withPlan(
            new Plan(
                strategy, 1, 2, 4096, Long.signum(rewrite), rewrite, lastWrite, List.of(), 40L));
  }

  @Test
  void coldAndReadyTablesGoFirstAndDependedOnOnesLast() {
    assertThat(engine.calve("assess").out())
        .containsSubsequence(
            "Wave 1: Cold and ready. 2 tables, 8 KiB, about 1m 20s, no extra storage.",
            "No write for 7 days",
            "b.cold",
            "Wave 2: Cold, with a rewrite. 1 table, 4 KiB, about 40s, 2 KiB of extra storage.",
            "Wave 3: Busy and ready",
            "a.busy",
            "Wave 4: Busy, with a rewrite",
            "Wave 5: Depended on. 2 tables",
            "a.viewed, a.viewed_text")
        .containsPattern("billing +8 +4 +3 +0 +0 +1 +28 KiB +3.5 KiB +4m 40s");
  }

  @Test
  void viewsSnapshotsAndMirrorsAreNeitherBlockedNorProgress() {
    ScriptedEngine.Run run = engine.calve("assess", "--json");
    JsonNode document = Json.read(run.out(), JsonNode.class);

    assertThat(run.exit()).isZero();
    assertThat(engine.calve("assess", "a.view").exit()).isEqualTo(3);
    assertThat(Json.mapper().convertValue(document.path("databases"), Totals[].class))
        .containsExactly(
            new Totals("a", 4, 0, 2, 2, 0, 0, 1, 16_384, 0, 1536, 160),
            new Totals("b", 4, 0, 2, 1, 0, 1, 2, 12_288, 0, 2048, 120));
    assertThat(document.at("/waves/1/wave").asText()).isEqualTo("cold-rewrite");
    assertThat(document.at("/waves/1/names").toString()).isEqualTo("[\"b.cold_text\"]");
    assertThat(document.path("tables")).hasSize(11);
  }

  @Test
  void thePageShowsWavesAndTotals() throws IOException {
    Path html = folder.resolve("a.html");
    engine.calve("assess", "--html", html.toString());
    assertThat(Files.readString(html))
        .containsSubsequence(
            "Wave 1: Cold and ready",
            "<li>b.&lt;odd&gt;",
            "By database",
            "By owner",
            "billing",
            "id=\"view\"")
        .doesNotContain("<odd>", "What holds tables back", "id=\"blocked\"");
  }

  @Test
  void thePolicyObservesEachWaveWithTheOptionsThatItNeeds() throws IOException {
    Path file = folder.resolve("waves.yaml");
    engine.calve(
        "assess",
        "--write-policy",
        file.toString(),
        "--accept",
        "CRAWLER",
        "--source-zone",
        "Asia/Tokyo",
        "--timestamps",
        "timestamptz",
        "--calendar",
        "julian",
        "--verify",
        "full",
        "--root",
        "s3://b/#x");
    Policy policy = Policy.parse(Files.readString(file), "waves.yaml");
    Function<String, Optional<Rule>> ruleFor = name -> policy.ruleFor(TableName.parse(name));

    assertThat(policy.rules())
        .allMatch(
            rule -> rule.mode() == Rule.Mode.OBSERVE && rule.convert() == Rule.Convert.IN_PLACE)
        .extracting(rule -> rule.options().allowRewrite())
        .containsExactly(false, true, false, true, false, true);
    assertThat(policy.rules().get(0).options()).isEqualTo(engine.requests.get(0).options());
    assertThat(
            Stream.of(
                    "b.<odd>, #1: \"x\"",
                    "b.cold_text",
                    "a.busy",
                    "a.busy_text",
                    "a.viewed",
                    "a.viewed_text")
                .map(name -> ruleFor.apply(name).orElseThrow().number()))
        .containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(Stream.of("a.view", "b.done", "b.done_hive", "b.later").map(ruleFor))
        .allMatch(Optional::isEmpty);
  }

  @Test
  void aPolicyInForceIsNeverOverwritten() throws IOException {
    Path file = folder.resolve("waves.yaml");
    assertThat(engine.calve("assess", "b.done", "--write-policy", file.toString()).exit()).isZero();
    assertThat(Policy.parse(Files.readString(file), "waves.yaml").rules()).isEmpty();
    assertThat(engine.calve("assess", "--write-policy", file.toString()).exit()).isZero();
    String started = Files.readString(file).replaceFirst("mode: observe", "mode: enforce");
    Files.writeString(file, started);

    ScriptedEngine.Run run = engine.calve("assess", "--write-policy", file.toString());

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("rules in force");
    assertThat(file).hasContent(started);
  }
}
