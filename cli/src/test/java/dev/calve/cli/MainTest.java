package dev.calve.cli;

import static dev.calve.cli.ScriptedEngine.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.cli.ScriptedEngine.Run;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  private static final Finding VIEW =
      Finding.blocker(Code.VIEW, "It is a view.", "Convert its tables.");

  private final ScriptedEngine engine =
      new ScriptedEngine()
          .with(status("sales.orders", Phase.CONVERTED))
          .with(status("sales.recent", Phase.BLOCKED, VIEW))
          .with(
              "web.clicks",
              () -> {
                throw new IllegalStateException("wrapper", new IOException("Disk on fire"));
              });

  @ParameterizedTest
  @CsvSource({
    "migrate SALES.Orders, 0",
    "migrate sales.*, 3",
    "migrate *.*, 1",
    "migrate sales.nothing sales.orders, 1",
    "migrate nothing.*, 1",
    "verify sales.orders, 0",
    "assess sales.*, 3",
    "status sales.*, 0",
    "status sales.* --check, 3",
    "status sales.orders --check, 0",
    "status sales.nothing, 1",
    "migrate --help, 0",
    "--version, 0"
  })
  void exitStatus(String line, int exit) {
    assertThat(engine.calve(line.split(" ")).exit()).isEqualTo(exit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "migrate | TABLE",
        "migrat sales.orders | Did you mean",
        "migrate orders | database.table",
        "migrate sales.orders --allow-rewirte | --allow-rewrite",
        "migrate sales.orders --verify some | --verify",
        "migrate sales.orders --accept VIEW | cannot be accepted",
        "migrate sales.orders --source-zone Mars/Base | not a time zone",
        "migrate sales.orders --conf nothing | key=value",
        "migrate sales.orders --conf calve.tokens:secret | key=value, not 'calve.tokens:...'.",
        "migrate sales.orders --conf calve.worker.idle-seconds=soon | calve.worker.idle-seconds: 'soon' is not a number",
        "doctor --conf calve.jobs.max=0 | calve.jobs.max: '0' is not a number from 1 to 256",
        "migrate sales.orders --jar nothing.jar | no file",
        "assess --html no/such/folder/report.html | no folder"
      })
  void wrongUsageOpensNothing(String line, String message) {
    Run run = engine.calve(line.split(" "));
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err())
        .startsWith("calve: ")
        .contains(message)
        .doesNotContain("Exception", "\tat ");
    assertThat(engine.settings).isNull();
  }

  @Test
  void anUnknownSettingIsWarnedOfOnceOnStandardError() {
    Run run = engine.calve("status", "sales.*", "--json", "--conf", "calve.jobs.maks=8");
    assertThat(run.exit()).isZero();
    assertThat(run.err())
        .containsOnlyOnce(
            "calve: warning: There is no setting calve.jobs.maks. Did you mean calve.jobs.max?");
    assertThat(run.out()).doesNotContain("maks");
  }

  @Test
  void aCatalogIsNeeded() {
    engine.environment.clear();
    assertThat(engine.calve("status").err()).contains("--catalog thrift://HOST:PORT");
  }

  @Test
  void optionsCountBeforeAndAfterTheCommand(@TempDir Path folder) throws IOException {
    Path jar = Files.createFile(folder.resolve("serde.jar"));
    String line =
        "--catalog glue --conf a=1=2,3 --verify FULL --allow-rewrite --conf spark.jars=x.jar migrate sales.orders"
            + " --conf b= --timestamps TimestampTZ --source-zone europe/berlin --calendar Julian --root s3://b/k --dry-run --jar "
            + jar;
    assertThat(engine.calve(line.split(" ")).exit()).isZero();

    assertThat(engine.settings.catalog()).isEqualTo("glue");
    assertThat(engine.settings.conf())
        .isEqualTo(Map.of("a", "1=2,3", "b", "", "spark.jars", "x.jar," + jar));
    assertThat(engine.requests.get(0).dryRun()).isTrue();
    assertThat(engine.requests.get(0).options())
        .isEqualTo(
            new Options(
                true,
                VerifyLevel.FULL,
                Set.of(),
                Timestamps.TIMESTAMPTZ,
                ZoneId.of("Europe/Berlin"),
                Calendar.JULIAN,
                "s3://b/k"));
    assertThat(engine.closed).isTrue();
    assertThat(engine.settings.workDir()).doesNotExist();
  }

  @Test
  void aDryRunBeforeTheCommandIsStillDry() {
    engine.calve("--dry-run", "migrate", "sales.orders");
    assertThat(engine.requests).singleElement().matches(Request::dryRun);
  }

  @Test
  void jsonIsOneDocumentWhateverHappensToSingleTables() {
    Run run =
        engine.calve("--json", "migrate", "web.clicks", "sales.gone", "sales.*", "sales.orders");
    JsonNode tables = Json.read(run.out(), JsonNode.class).get("tables");

    assertThat(tables)
        .extracting(t -> t.get("table").asText() + " " + t.get("phase").asText())
        .containsExactly(
            "sales.gone failed",
            "sales.orders converted",
            "sales.recent blocked",
            "web.clicks failed");
    assertThat(engine.requests).extracting(Request::table).doesNotHaveDuplicates();
    assertThat(run.err()).contains("web.clicks: Disk on fire").doesNotContain("\tat ");
    assertThat(engine.settings.workDir()).exists();
  }

  @Test
  void anOutageIsOneMessage() {
    engine.outage = CalveException.unavailable("The metastore does not answer.", null);
    Run run = engine.calve("migrate", "sales.*", "web.*", "--json");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err().lines()).containsExactly("calve: The metastore does not answer.");
    assertThat(Json.read(run.out(), JsonNode.class).get("error").asText())
        .contains("does not answer");
    assertThat(engine.closed).isTrue();
  }

  @Test
  void anOutageThatBeginsLaterIsOneMessageToo() {
    for (String table : List.of("down.a", "down.b")) {
      engine.with(
          table,
          () -> {
            throw CalveException.unavailable("The metastore does not answer.", null);
          });
    }
    Run run = engine.calve("status", "down.a", "down.b");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).containsOnlyOnce("does not answer");
  }

  @Test
  void verboseShowsTheStackTrace() {
    assertThat(engine.calve("migrate", "web.clicks", "--verbose").err()).contains("\tat ");
  }

  @Test
  void aDryRunShowsEachColumnBeforeAndAfter() {
    Plan plan =
        new Plan(
            Plan.Strategy.REWRITE,
            2,
            1200,
            4096,
            1,
            1024,
            null,
            List.of(new Plan.ColumnPlan("ts", "timestamp", "timestamptz")),
            null);
    engine.with(status("sales.orders", Phase.HIVE).withPlan(plan));
    assertThat(engine.calve("migrate", "sales.orders", "--dry-run").out())
        .contains("2 partitions, 1,200 files, 4 KiB; rewrite 1 file (1 KiB)", "nothing was changed")
        .containsPattern("ts +timestamp +timestamptz +timestamp +timestamp\\(6\\) with time zone");
  }

  @ParameterizedTest
  @CsvSource({"MOST_DATA_REMOVED, 3", "PARTITION_DOUBLED, 3", "KEY_LEAVES_SPEC, 0"})
  void aSuspectOverwriteFailsTheCheck(Code code, int exit) {
    engine.with(
        status("sales.orders", Phase.CONVERTED, Finding.warning(code, "It happened.", "Look.")));

    assertThat(engine.calve("status", "sales.orders", "--check").exit()).isEqualTo(exit);
  }

  @Test
  void statusShowsViewsAndTheMirrorsLag() {
    engine.with(
        status("sales.orders", Phase.CONVERTED)
            .withViews(List.of(TableName.parse("a.v")))
            .withMirror(new MirrorStatus(TableName.parse("a.m"), 1L, Instant.EPOCH, 42)));

    assertThat(engine.calve("status", "sales.orders").out())
        .contains("Views: a.v.", "Mirror: a.m, behind since 1970-01-01T00:00:00Z (42s).");
    assertThat(engine.calve("mirror", "sales.*", "--as", "m").exit()).isEqualTo(2);
  }

  @Test
  void statusShowsFindingsEvidenceAndHistory() {
    Instant at = Instant.parse("2026-03-14T09:30:00.123Z");
    engine.with(
        status(
                "sales.orders",
                Phase.CONVERTED,
                Finding.warning(Code.VIEW, "Odd \u001b[2J name.", "Rename it."))
            .withEvidence(
                new Evidence(
                    VerifyLevel.FULL, at, 2, 3, 4000, 1, 3, 4000, 5, "abc", List.of("Spark")))
            .withHistory(1, at, List.of(new HistoryEntry(at, Phase.CONVERTED, "Cut over."))));
    assertThat(engine.calve("status", "sales.orders").out())
        .contains(
            "warning VIEW: Odd  [2J name.",
            "Remedy: Rename it.",
            "4,000 rows in 3 files",
            "2026-03-14T09:30:00Z  converted  Cut over.");
  }

  @Test
  void tablesRunSideBySideAndAnInterruptStopsThemAll() throws InterruptedException {
    CountDownLatch running = new CountDownLatch(4);
    for (int i = 0; i < 6; i++) {
      engine.with(
          "slow.t" + i,
          () -> {
            running.countDown();
            try {
              new CountDownLatch(1).await();
            } catch (InterruptedException e) {
              throw CalveException.failed("Cancelled.");
            }
            throw new AssertionError();
          });
    }
    AtomicReference<Run> run = new AtomicReference<>();
    Thread command = new Thread(() -> run.set(engine.calve("migrate", "slow.*", "--json")));
    command.start();
    assertThat(running.await(60, TimeUnit.SECONDS)).isTrue();
    command.interrupt();
    command.join();

    assertThat(engine.requests).hasSize(4);
    assertThat(engine.closed).isTrue();
    assertThat(Json.read(run.get().out(), JsonNode.class).findValuesAsText("phase"))
        .hasSize(6)
        .containsOnly("failed");
  }
}
