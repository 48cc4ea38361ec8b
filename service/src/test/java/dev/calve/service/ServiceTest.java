package dev.calve.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.api.JobState;
import dev.calve.core.api.RequestBody;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.finding.Severity;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.service.publish.Overview;
import dev.calve.service.store.Database;
import dev.calve.service.store.Hint;
import dev.calve.service.store.Retention;
import dev.calve.service.store.TableFilter;
import dev.calve.service.store.TableSearch;
import dev.calve.service.store.TableTotals;
import dev.calve.service.tasks.RequestSubmitter;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The queue and the stores at work, on H2. A subclass runs the same on PostgreSQL. */
class ServiceTest extends ServiceHarness {
  private static final Finding LATE = Finding.blocker(Code.LATE_FILES, "Late.", "Sync.");

  @Test
  void theSweepConvertsWhatARuleNamesOnceAndOnlyObservesTheRest() {
    FakeEngine.Table orders = engine.add("sales.orders");
    engine.add("sales.mine").properties.put("calve.skip", "true");
    engine.add("web.clicks");
    start(POLICY).sweep.runIfDue();

    awaitPhase("sales.orders", Phase.CONVERTED);
    awaitPhase("sales.mine", Phase.HIVE);
    awaitPhase("web.clicks", Phase.HIVE);
    awaitIdle();
    orders.reads.set(0);
    for (int i = 0; i < 3; i++) {
      stores
          .reconcileQueue()
          .markAt(TableName.parse("sales.orders"), Hint.CHANGED, Instant.now().plusSeconds(60));
    }
    hint("sales.orders");

    assertThat(orders.reads).hasValue(1);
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
    start(POLICY).sweep.runIfDue();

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
    assertThat(service.overview.current().policyError()).contains("Did you mean 'tables'?");
    hint("sales.odd");
    assertThat(status("sales.odd").phase()).isEqualTo(Phase.BLOCKED);

    Files.writeString(folder.resolve("policy.yaml"), POLICY.replace("}", ", allowRewrite: true}"));
    service.reloadPolicy();
    service.reloadPolicy();
    service.sweep.runIfDue();
    awaitPhase("sales.odd", Phase.CONVERTED);
    assertThat(service.overview.current().policyError()).isNull();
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
    start(POLICY).stores.limits().pause("ann", "a freeze");
    service.sweep.runIfDue();
    awaitPhase("sales.a", Phase.QUEUED);
    String id = submit("web.b");
    service.close();
    start(POLICY);
    awaitPhase("web.b", Phase.QUEUED);
    assertThat(view(id).paused()).isTrue();
    assertThat(engine.runs).isEmpty();
    await().until(() -> stores.database().number("SELECT COUNT(*) FROM lease") == 0);

    stores.limits().resume("bob");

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
    start("maxCutoversPerDay: 1\n" + POLICY).sweep.runIfDue();
    await().until(() -> engine.runs.size() == 3);
    gate.countDown();
    awaitIdle();

    assertThat(engine.commits).hasSize(1);
    assertThat(list(new TableFilter().phases(List.of(Phase.QUEUED)))).hasSize(2);
    awaitState(submit("sales.*"), JobState.DONE);
    assertThat(engine.commits).hasSize(3);
  }

  @Test
  void cancellingStopsTheRunningJobAndTheWaitingOnes() {
    engine.add("web.a").hold();
    engine.add("web.b");
    conf.put("calve.jobs.max", "1");
    start(POLICY).stores.limits().pause("ann", null);
    String id = submit("web.*");
    awaitPhase("web.a", Phase.QUEUED);
    awaitPhase("web.b", Phase.QUEUED);
    await().until(() -> stores.database().number("SELECT COUNT(*) FROM lease") == 0);
    stores.limits().resume("ann");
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
  void aCancellationStopsAJobUntilItsSwapAndNotAfterIt() {
    Runnable cancel =
        () -> stores.tasks().running().forEach(j -> stores.tasks().cancelRunning(j.id()));
    engine.add("web.early").afterFirstWrite = cancel;
    engine.add("web.late").afterSwap = cancel;
    start(POLICY);

    awaitState(submit("web.early"), JobState.CANCELLED);
    assertThat(stores.limits().cutoversToday()).isZero();
    awaitState(submit("web.late"), JobState.DONE);
    assertThat(engine.commits).containsExactly("web.late");
    assertThat(stores.limits().cutoversToday()).isEqualTo(1);
  }

  @Test
  void aPauseLetsARunningJobCutOver() {
    engine.add("web.a").afterFirstWrite = () -> stores.limits().pause("ann", null);
    start(POLICY);

    awaitState(submit("web.a"), JobState.DONE);
    assertThat(engine.commits).containsExactly("web.a");
  }

  @Test
  void theLeaseIsCheckedAfterTheSwapToo() {
    engine.add("web.a").afterSwap =
        () -> stores.database().update("UPDATE lease SET token = 'another', expires_at = 0");
    start(POLICY);

    awaitState(submit("web.a"), JobState.DONE);
    assertThat(status("web.a").phase()).isEqualTo(Phase.CONVERTED);
    assertThat(engine.commits).isEmpty();
  }

  @Test
  void aSnapshotIsNoCutover() {
    engine.add("sales.a");
    start("maxCutoversPerDay: 0\nrules: [{tables: sales.*, convert: snapshot}]");
    hint("sales.a");

    assertThat(engine.commits).containsExactly("sales.a");
    assertThat(stores.limits().cutoversToday()).isZero();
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
    assertThat(stores.limits().pauseState().paused()).isFalse();
    tables.get(1).findings = tables.get(0).findings;
    hint("sales.b");
    assertThat(stores.limits().pauseState().reason()).contains("sales.a, sales.b");

    stores.limits().resume("ann");
    hint("sales.b");
    assertThat(stores.limits().pauseState().paused()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "WRITER_ACTIVE, 1, 2",
    "WRITE_IN_PROGRESS, 1, 2",
    "WRITE_IN_PROGRESS, 2, 2",
    "VIEW, 1, 1"
  })
  void onlyATableThatAWriterBlockedIsTriedAgainUnprompted(Code blocker, int events, int runs) {
    FakeEngine.Table table = engine.add("sales.busy");
    table.refused = true;
    table.refusal = blocker;
    start(POLICY);
    for (int i = 0; i < events; i++) {
      hint("sales.busy");
    }
    assertThat(status("sales.busy").phase()).isEqualTo(Phase.BLOCKED);

    table.refused = false;
    clock.advance(Duration.ofSeconds(61));
    awaitIdle();

    assertThat(engine.runs).hasSize(runs);
  }

  @Test
  void thePolicyLeavesAnUnfinishedRollbackAloneAndRaisesAnAlarm() {
    FakeEngine.Table table = engine.add("sales.half");
    table.properties.put("table_type", "ICEBERG");
    Finding unfinished = Finding.blocker(Code.ROLLBACK_UNFINISHED, "Half done.", "Roll back.");
    start(POLICY.replace("}", ", lateWrites: sync, partitionBy: [id]}"));

    table.findings = List.of(unfinished);
    hint("sales.half");
    table.findings = List.of(unfinished, LATE);
    clock.advance(Duration.ofHours(1));
    hint("sales.half");

    assertThat(engine.runs).isEmpty();
    assertThat(status("sales.half").findings()).isEqualTo(table.findings);
    assertThat(stores.limits().alarms()).isEqualTo(1);
  }

  @Test
  void aRollbackWhoseReplicaDiedIsRepeatedDespiteAPauseAndRaisesNoAlarm() {
    FakeEngine.Table table = engine.add("web.half");
    table.properties.put("table_type", "ICEBERG");
    table.afterFirstWrite =
        () -> {
          table.afterFirstWrite = () -> {};
          table.findings = List.of(Finding.blocker(Code.ROLLBACK_UNFINISHED, "Half.", "Again."));
          stores.limits().pause("ann", null);
          stores.database().update("UPDATE lease SET token = 'another', expires_at = 0");
        };
    start(POLICY);
    RequestBody rollback =
        Json.read("{\"action\": \"rollback\", \"table\": \"web.half\"}", RequestBody.class);

    awaitState(service.submitter.submit("ann", null, rollback), JobState.DONE);

    assertThat(engine.runs).containsExactly("rollback web.half", "rollback web.half");
    assertThat(status("web.half").format()).isEqualTo("hive");
    assertThat(stores.limits().alarms()).isZero();
  }

  @Test
  void aBurstOfEventsListsAConvertedTableOnceAndItsLateFilesShowWhenTheIntervalEnds() {
    FakeEngine.Table table = converted("sales.a");
    start(POLICY);
    hint("sales.a");
    table.findings = List.of(LATE);
    hint("sales.a");
    hint("sales.a");
    service.close();
    start(POLICY);
    hint("sales.a");
    assertThat(table.listings).hasValue(1);
    assertThat(status("sales.a").findings()).isEmpty();

    clock.advance(Duration.ofMinutes(11));
    awaitIdle();
    assertThat(status("sales.a").findings()).containsExactly(LATE);
    clock.advance(Duration.ofHours(1));
    awaitIdle();
    assertThat(table.listings).hasValue(2);
  }

  @Test
  void findingsOfAListingOutlastACommitUntilTheJournalMoves() {
    FakeEngine.Table table = converted("sales.a");
    table.findings = List.of(LATE);
    start(POLICY);
    hint("sales.a");
    long sequence = status("sales.a").sequence();

    table.properties.put("metadata_location", "another");
    hint("sales.a");
    assertThat(status("sales.a").findings()).containsExactly(LATE);
    assertThat(status("sales.a").sequence()).isEqualTo(sequence);
    assertThat(table.listings).hasValue(1);

    table.findings = List.of();
    table.journal = 1;
    hint("sales.a");
    assertThat(status("sales.a").findings()).isEmpty();
  }

  @Test
  void theSweepListsRarelyUnlessTheRuleSyncsLateWrites() {
    FakeEngine.Table reported = converted("web.a");
    FakeEngine.Table synced = converted("sales.a");
    start(POLICY.replace("}", ", lateWrites: sync}"));
    sweepAfter(Duration.ZERO);
    reported.findings = List.of(LATE);
    synced.findings = List.of(LATE);

    sweepAfter(Duration.ofMinutes(11));
    assertThat(engine.runs).containsExactly("sync sales.a");
    assertThat(reported.listings).hasValue(1);
    sweepAfter(Duration.ofMinutes(20));
    assertThat(status("web.a").findings()).containsExactly(LATE);
  }

  @Test
  void theSweepsListingsKeepToTheBudgetAndAnEventsDoNot() {
    FakeEngine.Table swept = converted("web.a");
    FakeEngine.Table synced = converted("sales.a");
    swept.files = 10_000_000;
    synced.files = 20_000_000;
    start(POLICY.replace("}", ", lateWrites: sync}"));
    sweepAfter(Duration.ZERO);

    sweepAfter(Duration.ofMinutes(170));
    assertThat(swept.listings).hasValue(1);
    assertThat(synced.listings).hasValue(1);
    hint("sales.a");
    assertThat(synced.listings).hasValue(2);
    sweepAfter(Duration.ofMinutes(11));
    assertThat(swept.listings).hasValue(2);
    assertThat(synced.listings).hasValue(2);
  }

  @Test
  void aRefreshAlwaysListsAndThePolicyActsOnWhatItFinds() {
    FakeEngine.Table table = converted("sales.a");
    start(POLICY.replace("}", ", lateWrites: sync}"));
    hint("sales.a");
    table.findings = List.of(LATE);

    assertThat(service.reconciler.refresh(TableName.parse("sales.a")).orElseThrow().findings())
        .containsExactly(LATE);
    awaitIdle();
    assertThat(engine.runs).containsExactly("sync sales.a");
    assertThat(status("sales.a").findings()).isEmpty();
  }

  private FakeEngine.Table converted(String name) {
    conf.put("calve.watch.event-interval", "10m");
    FakeEngine.Table table = engine.add(name);
    table.properties.put("table_type", "ICEBERG");
    return table;
  }

  private void sweepAfter(Duration time) {
    clock.advance(time);
    service.sweep.runIfDue();
    awaitIdle();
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
    start(POLICY).sweep.runIfDue();
    awaitIdle();

    TableSearch.TableList first = stores.search().page(ALL, "", 3);
    TableSearch.TableList second = stores.search().page(ALL, first.next(), 3);
    assertThat(first.tables()).hasSize(3).doesNotContainAnyElementsOf(second.tables());
    assertThat(second.tables()).hasSize(2);
    assertThat(second.next()).isNull();
    assertThat(list(new TableFilter().text("A_B").owner("etl"))).containsExactly("web.a_b");
    assertThat(list(new TableFilter().pattern(TablePattern.parse("*.c"))))
        .containsExactly("logs.c", "web.c");
    assertThat(list(new TableFilter().finding(Code.VIEW))).containsExactly("sales.odd");
    stores.totals().sample();
    Overview overview = service.overview.current();
    assertThat(overview.findings())
        .containsExactly(new TableTotals.FindingCount("VIEW", Severity.BLOCKER, 1, 0, "Fix it."));
    assertThat(overview.samples()).extracting(TableTotals.Sample::tables).containsExactly(5L);

    engine.tables.remove(TableName.parse("web.c"));
    service.sweep.makeDue();
    service.sweep.runIfDue();
    awaitIdle();
    assertThat(list(ALL)).hasSize(4).doesNotContain("web.c");
    engine.add("web.c");
    hint("web.c");
    assertThat(status("web.c").sequence()).isEqualTo(2);
  }

  @Test
  void requestsAreIdempotentConfinedAndExpire() {
    engine.add("web.a");
    conf.put("calve.allowed-roots", "s3://lake/calve");
    RequestSubmitter submissions = start(POLICY).submitter;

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

    assertThatThrownBy(() -> Database.open(service.settings)).hasMessageContaining("newer calve");
  }
}
