package dev.calve.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.api.JobState;
import dev.calve.core.api.RequestBody;
import dev.calve.core.api.RequestView;
import dev.calve.core.api.TablePage;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.finding.Severity;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.service.database.Database;
import dev.calve.service.fleet.Fleet;
import dev.calve.service.fleet.Overview;
import dev.calve.service.operations.Retention;
import dev.calve.service.queue.Hint;
import dev.calve.service.requests.Submissions;
import dev.calve.service.settings.PolicyFile;
import dev.calve.service.settings.Settings;
import dev.calve.service.settings.Source;
import dev.calve.service.tables.TableSearch;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The queue and the stores at work, on H2. A subclass runs the same on PostgreSQL. */
class ServiceTest {
  private static final String POLICY = "rules: [{tables: sales.*, convert: in-place}]";

  @TempDir Path folder;
  final FakeEngine engine = new FakeEngine();
  final Map<String, String> conf = new HashMap<>();
  Service service;
  Stores stores;

  @BeforeAll
  static void bePatient() {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
  }

  @AfterEach
  void stop() {
    if (service != null) {
      service.close();
    }
  }

  @Test
  void theSweepConvertsWhatARuleNamesOnceAndOnlyObservesTheRest() {
    FakeEngine.Table orders = engine.add("sales.orders");
    engine.add("sales.mine").properties.put("calve.skip", "true");
    engine.add("web.clicks");
    start(POLICY).sweep().runIfDue();

    awaitPhase("sales.orders", Phase.CONVERTED);
    awaitPhase("sales.mine", Phase.HIVE);
    awaitPhase("web.clicks", Phase.HIVE);
    awaitIdle();
    orders.looks.set(0);
    for (int i = 0; i < 3; i++) {
      stores
          .looks()
          .markAt(TableName.parse("sales.orders"), Hint.CHANGED, Instant.now().plusSeconds(60));
    }
    hint("sales.orders");

    assertThat(orders.looks).hasValue(1);
    assertThat(engine.runs).containsExactly("sales.orders");
    assertThat(status("sales.orders").history())
        .extracting(HistoryEntry::phase)
        .containsExactly(Phase.QUEUED, Phase.CONVERTING, Phase.CONVERTED);
    assertThat(status("sales.orders").sequence()).isEqualTo(3);
  }

  @Test
  void aTableWaitsUntilItIsQuiet() {
    engine.add("sales.busy").lastWrite = Instant.now();
    engine.add("sales.soon").lastWrite = Instant.now().minusSeconds(297);
    start(POLICY).sweep().runIfDue();

    awaitPhase("sales.soon", Phase.CONVERTED);
    awaitPhase("sales.busy", Phase.QUEUED);
    assertThat(status("sales.busy").summary()).contains("no writes for 5m");
    assertThat(engine.runs).containsExactly("sales.soon");
  }

  @Test
  void aBlockedTableIsTriedAgainOnlyWhenItOrThePolicyChanges() throws IOException {
    FakeEngine.Table table = engine.add("sales.odd");
    table.refused = true;
    start(POLICY);
    hint("sales.odd");
    hint("sales.odd");
    assertThat(status("sales.odd").phase()).isEqualTo(Phase.BLOCKED);
    assertThat(engine.runs).hasSize(1);

    table.lastWrite = Instant.EPOCH.plusSeconds(1);
    hint("sales.odd");
    assertThat(engine.runs).hasSize(2);

    Files.writeString(folder.resolve("policy.yaml"), "rules: [{tabels: a.b}]");
    service.reloadPolicy();
    assertThat(service.overviews().current().policyError()).contains("Did you mean 'tables'?");
    hint("sales.odd");
    assertThat(status("sales.odd").phase()).isEqualTo(Phase.BLOCKED);

    Files.writeString(folder.resolve("policy.yaml"), POLICY.replace("}", ", allowRewrite: true}"));
    service.reloadPolicy();
    service.reloadPolicy();
    service.sweep().runIfDue();
    awaitPhase("sales.odd", Phase.CONVERTED);
    assertThat(service.overviews().current().policyError()).isNull();
  }

  @Test
  void retriesEndInFailedWithTheCause() {
    engine.add("sales.bad").failure = CalveException.failed("The disk is full.");
    conf.putAll(Map.of("calve.jobs.attempts", "3", "calve.jobs.retry-delay", "10ms"));
    start(POLICY);
    hint("sales.bad");
    awaitPhase("sales.bad", Phase.FAILED);
    hint("sales.bad");

    assertThat(engine.runs).hasSize(3);
    assertThat(status("sales.bad").findings())
        .extracting(Finding::message)
        .containsExactly("The disk is full.");
  }

  @Test
  void aPauseOutlastsARestartAndRequestsGoFirst() {
    engine.add("sales.a");
    engine.add("web.b");
    conf.put("calve.jobs.max", "1");
    start(POLICY).stores().brakes().pause("ann", "a freeze");
    service.sweep().runIfDue();
    awaitPhase("sales.a", Phase.QUEUED);
    String id = submit("web.b");
    service.close();
    start(POLICY);
    awaitPhase("web.b", Phase.QUEUED);
    assertThat(view(id).paused()).isTrue();
    assertThat(engine.runs).isEmpty();
    await().until(() -> stores.database().number("SELECT COUNT(*) FROM lease") == 0);

    stores.brakes().resume("bob");

    awaitPhase("sales.a", Phase.CONVERTED);
    assertThat(engine.runs).containsExactly("web.b", "sales.a");
    assertThat(view(id).tables()).extracting(TableStatus::phase).containsExactly(Phase.CONVERTED);
    assertThat(stores.audit().page(Long.MAX_VALUE, 9).entries())
        .extracting(entry -> entry.caller() + " " + entry.action())
        .containsExactly("bob resume", "ann migrate", "ann pause");
  }

  @Test
  void theDailyLimitHoldsForJobsThatRunTogetherButNotForRequests() {
    CountDownLatch gate = new CountDownLatch(1);
    List.of("sales.a", "sales.b", "sales.c").forEach(name -> engine.add(name).gate = gate);
    start("maxCutoversPerDay: 1\n" + POLICY).sweep().runIfDue();
    await().until(() -> engine.runs.size() == 3);
    gate.countDown();
    awaitIdle();

    assertThat(engine.commits).hasSize(1);
    assertThat(list(new TableSearch.Filter(List.of(Phase.QUEUED), null, null, null, null)))
        .hasSize(2);
    awaitState(submit("sales.*"), JobState.DONE);
    assertThat(engine.commits).hasSize(3);
  }

  @Test
  void cancellingStopsTheRunningJobAndTheWaitingOnes() {
    engine.add("web.a").hold();
    engine.add("web.b");
    conf.put("calve.jobs.max", "1");
    start(POLICY).stores().brakes().pause("ann", null);
    String id = submit("web.*");
    awaitPhase("web.a", Phase.QUEUED);
    awaitPhase("web.b", Phase.QUEUED);
    await().until(() -> stores.database().number("SELECT COUNT(*) FROM lease") == 0);
    stores.brakes().resume("ann");
    await().until(() -> view(id).jobs().get(0).progress() != null);

    stores.requests().cancel("ann", id);

    awaitState(id, JobState.CANCELLED);
    awaitPhase("web.a", Phase.HIVE);
    awaitPhase("web.b", Phase.HIVE);
    assertThat(engine.commits).isEmpty();
  }

  @Test
  void aJobThatLostItsLeaseCommitsNothingAndIsTakenOver() {
    FakeEngine.Table table = engine.add("web.a").hold();
    conf.put("calve.lease", "1h");
    start(POLICY);
    String id = submit("web.a");
    await().until(() -> engine.runs.size() == 1);

    stores.database().update("UPDATE lease SET token = 'another' WHERE name = 'web.a'");
    table.gate.countDown();
    await().during(Duration.ofSeconds(1)).until(engine.commits::isEmpty);
    stores.database().update("UPDATE lease SET expires_at = 0");

    awaitState(id, JobState.DONE);
    assertThat(engine.runs).hasSize(2);
    assertThat(engine.commits).hasSize(1);
  }

  @Test
  void aStopPutsTheRunningJobBack() {
    FakeEngine.Table table = engine.add("web.a").hold();
    conf.put("calve.jobs.attempts", "1");
    start(POLICY);
    String id = submit("web.a");
    await().until(() -> engine.runs.size() == 1);

    service.close();
    table.gate.countDown();
    start(POLICY);

    awaitState(id, JobState.DONE);
    assertThat(engine.commits).containsExactly("web.a");
  }

  @Test
  void hugeTablesLeaveASlotForSmallOnes() {
    CountDownLatch gate = new CountDownLatch(1);
    List.of("huge.a", "huge.b").forEach(name -> engine.add(name).gate = gate);
    engine.add("web.small");
    conf.putAll(Map.of("calve.jobs.max", "2", "calve.jobs.long-after", "500ms"));
    start(POLICY);
    String huge = submit("huge.*");
    await().until(() -> engine.runs.size() >= 2);

    awaitState(submit("web.small"), JobState.DONE);
    assertThat(engine.commits).containsExactly("web.small");
    gate.countDown();
    awaitState(huge, JobState.DONE);
  }

  @Test
  void repeatedAlarmsAfterCutoversPauseTheService() {
    List<FakeEngine.Table> tables = List.of(engine.add("sales.a"), engine.add("sales.b"));
    conf.put("calve.pause-after-alarms", "2");
    start(POLICY);
    awaitState(submit("sales.*"), JobState.DONE);
    awaitIdle();

    tables.get(0).findings = List.of(TableStatus.failure("Files are missing."));
    hint("sales.a");
    hint("sales.a");
    assertThat(stores.brakes().state().paused()).isFalse();
    tables.get(1).findings = tables.get(0).findings;
    hint("sales.b");
    assertThat(stores.brakes().state().reason()).contains("sales.a, sales.b");

    stores.brakes().resume("ann");
    hint("sales.b");
    assertThat(stores.brakes().state().paused()).isFalse();
  }

  @Test
  void aTableThatCameBackAsHiveIsNotConvertedUnasked() {
    engine.add("sales.back").findings =
        List.of(Finding.blocker(Code.REVERTED_TO_HIVE, "It is Hive again.", "Sync."));
    start(POLICY);
    hint("sales.back");

    assertThat(engine.runs).isEmpty();
    assertThat(status("sales.back").summary()).contains("came back as Hive");
  }

  @Test
  void listsArePagedAndFilteredAndFollowDrops() {
    List.of("web.a_b", "web.axb", "web.c", "logs.c").forEach(engine::add);
    engine.add("sales.odd").refused = true;
    start(POLICY).sweep().runIfDue();
    awaitIdle();

    TablePage first = stores.search().page(TableSearch.Filter.ALL, "", 3);
    TablePage second = stores.search().page(TableSearch.Filter.ALL, first.next(), 3);
    assertThat(first.tables()).hasSize(3).doesNotContainAnyElementsOf(second.tables());
    assertThat(second.tables()).hasSize(2);
    assertThat(second.next()).isNull();
    assertThat(list(new TableSearch.Filter(List.of(), null, "A_B", null, "etl")))
        .containsExactly("web.a_b");
    assertThat(list(new TableSearch.Filter(List.of(), TablePattern.parse("*.c"), null, null, null)))
        .containsExactly("logs.c", "web.c");
    assertThat(list(new TableSearch.Filter(List.of(), null, null, Code.VIEW, null)))
        .containsExactly("sales.odd");
    stores.fleet().sample();
    Overview overview = service.overviews().current();
    assertThat(overview.findings())
        .containsExactly(new Fleet.FindingCount("VIEW", Severity.BLOCKER, 1, 0, "Fix it."));
    assertThat(overview.samples()).extracting(Fleet.Sample::tables).containsExactly(5L);

    engine.tables.remove(TableName.parse("web.c"));
    service.sweep().want();
    service.sweep().runIfDue();
    awaitIdle();
    assertThat(list(TableSearch.Filter.ALL)).hasSize(4).doesNotContain("web.c");
    engine.add("web.c");
    hint("web.c");
    assertThat(status("web.c").sequence()).isEqualTo(2);
  }

  @Test
  void requestsAreIdempotentConfinedAndExpire() {
    engine.add("web.a");
    conf.put("calve.allowed-roots", "s3://lake/calve");
    Submissions submissions = start(POLICY).submissions();

    String id = submissions.submit("ann", "k", body("web.a", ", \"root\": \"s3a://lake/calve/x\""));
    assertThat(submissions.submit("ann", "k", body("web.a", ", \"root\": \"s3a://lake/calve/x\"")))
        .isEqualTo(id);
    assertThatThrownBy(() -> submissions.submit("ann", "k", body("web.a", "")))
        .hasMessageContaining("different request");
    assertThat(submissions.submit("bob", "k", body("web.a", ""))).isNotEqualTo(id);
    for (String root :
        List.of("s3://lake/calve2", "s3://lake/calve/../x", "s3://lake/calve/%2e%2e", "/tmp")) {
      assertThatThrownBy(
              () -> submissions.submit("ann", null, body("web.a", ", \"root\": \"" + root + "\"")))
          .hasMessageContaining("calve.allowed-roots");
    }

    awaitIdle();
    assertThat(engine.commits).hasSize(1);
    Retention.apply(stores.database(), Instant.now().plusSeconds(1));
    assertThatThrownBy(() -> view(id)).hasMessageContaining("no request");
    assertThat(status("web.a").history()).isEmpty();
    assertThat(status("web.a").phase()).isEqualTo(Phase.CONVERTED);
  }

  @Test
  void refusesTheDatabaseOfANewerVersion() {
    start(POLICY);
    stores
        .database()
        .update(
            "INSERT INTO flyway_schema_history (installed_rank, version, description, type, script,"
                + " installed_by, execution_time, success) VALUES (99, '99', 'x', 'SQL', 'x', 'x', 1, TRUE)");

    assertThatThrownBy(() -> Database.open(service.settings().store()))
        .hasMessageContaining("newer calve");
  }

  private Service start(String policy) {
    try {
      Path file = Files.writeString(folder.resolve("policy.yaml"), policy);
      conf.putAll(Map.of("calve.catalog", "fake", "calve.data-dir", folder.toString()));
      Settings settings = Settings.read(new Source(conf, Map.of()));
      stores = Stores.on(Database.open(settings.store()), settings, Clock.systemUTC());
      service =
          new Service(settings, new PolicyFile(file), engine, stores, new SimpleMeterRegistry());
      service.start();
      return service;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static RequestBody body(String table, String more) {
    return Json.read(
        "{\"action\": \"migrate\", \"table\": \"%s\"%s}".formatted(table, more), RequestBody.class);
  }

  private String submit(String table) {
    return service.submissions().submit("ann", null, body(table, ""));
  }

  private RequestView view(String id) {
    return stores.requests().view(id, 0, 100);
  }

  private TableStatus status(String table) {
    return stores.search().find(TableName.parse(table)).orElseThrow();
  }

  private List<String> list(TableSearch.Filter filter) {
    return stores.search().page(filter, "", 100).tables().stream()
        .map(s -> s.table().toString())
        .toList();
  }

  /** Sends a hint, and waits for all that follows from it. */
  private void hint(String table) {
    stores.looks().markAt(TableName.parse(table), Hint.CHANGED, Instant.now());
    awaitIdle();
  }

  private void awaitIdle() {
    String work =
        "SELECT (SELECT COUNT(*) FROM look WHERE due_at < ?)"
            + " + (SELECT COUNT(*) FROM job WHERE state IN ('QUEUED', 'RUNNING'))"
            + " + (SELECT COUNT(*) FROM lease)";
    await()
        .during(Duration.ofMillis(150))
        .until(() -> stores.database().number(work, Instant.now().plusSeconds(30)) == 0);
  }

  private void awaitPhase(String table, Phase phase) {
    await()
        .untilAsserted(
            () ->
                assertThat(stores.search().find(TableName.parse(table)).map(TableStatus::phase))
                    .contains(phase));
  }

  private void awaitState(String id, JobState state) {
    await().untilAsserted(() -> assertThat(view(id).state()).isEqualTo(state));
  }
}
