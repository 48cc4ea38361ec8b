package dev.calve.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.api.JobCounts;
import dev.calve.core.api.JobState;
import dev.calve.core.api.JobView;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Severity;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.Readiness;
import dev.calve.core.warehouse.Tally;
import dev.calve.core.warehouse.Totals;
import dev.calve.core.warehouse.Wave;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.events.EventBatch;
import dev.calve.service.publish.Overview;
import dev.calve.service.reconcile.CatalogProbe;
import dev.calve.service.store.RequestSummaries;
import dev.calve.service.store.TableFilter;
import dev.calve.service.store.TableTotals;
import dev.calve.service.store.Task;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Planning and running many tables at once, on H2. A subclass runs the same on PostgreSQL. */
class WarehouseTest extends ServiceHarness {
  private static final String NO_RULES = "rules: []";

  @Test
  void assessmentsGiveTotalsAndWavesAndChangeNoStatus() {
    engine.add("sales.cold");
    engine.add("sales.busy").lastWrite = clock.instant();
    engine.add("sales.text").strategy = Plan.Strategy.REWRITE;
    engine.add("web.acid").refused = true;
    engine.add("web.acid").refusal = Code.TRANSACTIONAL;
    engine.add("web.acid").owner = null;
    engine.add("web.report").type = "VIRTUAL_VIEW";
    engine.add("web.done").properties.put("table_type", "ICEBERG");
    engine.add("web.done_hive").properties.put(MirrorStatus.MIRROR_OF, "web.done");
    start(NO_RULES).sweep.runIfDue();
    awaitIdle();
    assertThat(overview().warehouse().notAssessed()).isEqualTo(4);

    assessAll();

    assertThat(engine.assessed)
        .containsExactlyInAnyOrder("sales.cold", "sales.busy", "sales.text", "web.acid");
    Overview overview = overview();
    assertThat(overview.databases())
        .containsExactly(
            new Totals("sales", 3, 0, 2, 1, 0, 0, 0, 300, 0, 40, 21),
            new Totals("web", 2, 0, 0, 0, 1, 1, 2, 0, 0, 0, 0));
    assertThat(overview.owners())
        .extracting(Totals::name, Totals::tables)
        .containsExactly(tuple("etl", 4L), tuple("", 1L));
    assertThat(overview.total().tables()).isEqualTo(5);
    assertThat(overview.waves())
        .extracting(wave -> list(new TableFilter().wave(wave.wave())) + " " + wave.bytesToRewrite())
        .containsExactly("[sales.cold] 0", "[sales.text] 40", "[sales.busy] 0");
    assertThat(overview.findings())
        .extracting(TableTotals.FindingCount::code)
        .containsExactly("TRANSACTIONAL");
    assertThat(overview.attention()).isEqualTo(1);
    assertThat(list(new TableFilter().needingAttention().owner("").finding(Code.TRANSACTIONAL)))
        .containsExactly("web.acid");
    assertThat(list(new TableFilter().database("WEB").onlyTables()))
        .containsExactly("web.acid", "web.done");
    assertThat(list(new TableFilter().text("Sales.*").readiness(List.of(Readiness.READY))))
        .containsExactly("sales.busy", "sales.cold");
    assertThat(list(new TableFilter().text("d?ne*"))).containsExactly("web.done", "web.done_hive");
    TableFilter convertible =
        new TableFilter().readiness(List.of(Readiness.REWRITE, Readiness.READY));
    assertThat(stores.search().count(convertible)).isEqualTo(3);
    assertThat(stores.search().names(convertible, "sales.busy", 1))
        .containsExactly(TableName.parse("sales.cold"));
    assertThat(list(new TableFilter().finding(Code.TRANSACTIONAL, Severity.BLOCKER)))
        .containsExactly("web.acid");
    assertThat(list(new TableFilter().finding(Code.TRANSACTIONAL, Severity.WARNING))).isEmpty();
    stores.limits().raiseAlarm(TableName.parse("web.done"));
    assertThat(list(new TableFilter().alarmed())).containsExactly("web.done");
    assertThat(status("web.acid"))
        .extracting(TableStatus::phase, TableStatus::findings, TableStatus::sequence)
        .containsExactly(Phase.HIVE, List.of(), 1L);

    clock.advance(Duration.ofDays(8));
    hint("sales.busy");
    assertThat(list(new TableFilter().wave(Wave.COLD))).containsExactly("sales.busy", "sales.cold");
  }

  @Test
  void aTableIsAssessedAgainWhenItChangesOrItsAssessmentIsOld() {
    FakeEngine.Table table = engine.add("web.a");
    start(NO_RULES);
    hint("web.a");
    assessAll();
    hint("web.a");
    assertThat(assessmentsAfter(Duration.ofHours(1))).as("unchanged").isEqualTo(1);

    table.properties.put("transactional", "true");
    table.refused = true;
    hint("web.a");
    assertThat(assessmentsAfter(Duration.ZERO)).as("a new definition").isEqualTo(2);
    assertThat(readiness("web.a")).isEqualTo(Readiness.BLOCKED);

    table.refused = false;
    EventBatch events =
        new EventBatch(
            service.settings,
            new PolicyFile(null),
            stores.reconcileQueue(),
            stores.freshness(),
            () -> {},
            new SimpleMeterRegistry());
    events.add(Json.bytes(Map.of("eventType", "ADD_PARTITION", "dbName", "web", "tableName", "a")));
    events.store();
    assertThat(assessmentsAfter(Duration.ZERO)).as("too soon").isEqualTo(2);
    assertThat(assessmentsAfter(Duration.ofMinutes(1))).as("a new partition").isEqualTo(3);
    assertThat(readiness("web.a")).isEqualTo(Readiness.READY);
    assertThat(assessmentsAfter(Duration.ofDays(3))).as("old").isEqualTo(4);

    awaitState(submit("web.a"), JobState.DONE);
    awaitIdle();
    assertThat(assessmentsAfter(Duration.ofDays(3))).as("converted").isEqualTo(4);
    assertThat(stores.search().view(status("web.a")).assessment()).isNull();
  }

  @Test
  void assessmentsWaitForJobsAndForAPauseAndOutlastFailures() {
    FakeEngine.Table table = engine.add("web.a");
    FakeEngine.Table running = engine.add("web.running").hold();
    start(NO_RULES);
    hint("web.a");
    stores.limits().pause("ann", null);
    assertThat(assessmentsAfter(Duration.ZERO)).isZero();
    stores.limits().resume("ann");
    submit("web.running");
    assertThat(assessmentsAfter(Duration.ZERO)).isZero();
    running.gate.countDown();
    awaitIdle();

    table.failure = CalveException.unavailable("Down.", null);
    assertThatThrownBy(service.assessor::assessNext).hasMessage("Down.");
    assertThat(list(new TableFilter().needingAttention())).isEmpty();

    table.failure = CalveException.failed("Access denied.");
    assertThat(assessmentsAfter(Duration.ofMinutes(1))).isEqualTo(2);
    assertThat(readiness("web.a")).isEqualTo(Readiness.NOT_ASSESSED);
    assertThat(list(new TableFilter().needingAttention())).containsExactly("web.a");

    table.failure = null;
    assertThat(assessmentsAfter(Duration.ofHours(1))).isEqualTo(3);
    assertThat(readiness("web.a")).isEqualTo(Readiness.READY);
  }

  @Test
  void aPlanForManyTablesIsConfirmedOnceAndWhatItRefusedCanBeRetried() {
    engine.add("web.a");
    engine.add("web.b").strategy = Plan.Strategy.REWRITE;
    engine.add("web.odd").refused = true;
    start(NO_RULES).sweep.runIfDue();
    awaitIdle();
    String plan =
        service.submitter.submit(
            "ann", null, body("web.*", ", \"dryRun\": true, \"verify\": \"full\""));
    awaitState(plan, JobState.BLOCKED);
    assertThat(view(plan).counts()).isEqualTo(new JobCounts(0, 0, 2, 1, 0, 0));
    assertThat(view(plan).jobs()).allMatch(JobView::dryRun);
    assertThat(view(plan).totals()).isEqualTo(new Tally(2, 200, 40, 14));
    assertThat(stores.requests().view(plan, List.of(JobState.BLOCKED), 0, 9).jobs())
        .extracting(job -> job.table().toString())
        .containsExactly("web.odd");
    assertThat(readiness("web.odd")).as("the plan's blocker is kept").isEqualTo(Readiness.BLOCKED);
    assertThat(stores.audit().page(Long.MAX_VALUE, 1).entries().get(0).request())
        .extracting("dryRun", "state", "total", "cause")
        .containsExactly(true, JobState.BLOCKED, 3L, "No.");

    clock.advance(Duration.ofSeconds(1));
    String run = service.submitter.confirm("ann", plan);
    assertThat(service.submitter.confirm("ann", plan)).isEqualTo(run);
    awaitState(run, JobState.DONE);
    assertThat(engine.commits).containsExactlyInAnyOrder("web.a", "web.b");
    assertThat(view(run).jobs()).noneMatch(JobView::dryRun);
    assertThat(view(run).request().verify()).isEqualTo(VerifyLevel.FULL);
    assertThat(overview().cutOverTables()).isEqualTo(2);
    assertThat(list(new TableFilter().cutOverWithinADayOf(clock.instant())))
        .containsExactly("web.a", "web.b");
    assertThatThrownBy(() -> service.submitter.confirm("ann", run))
        .hasMessageContaining("Only a dry run");
    assertThatThrownBy(() -> service.submitter.retry("ann", run))
        .hasMessageContaining("no table to retry");

    engine.add("web.odd").refused = false;
    clock.advance(Duration.ofSeconds(1));
    String again = service.submitter.retry("ann", plan);
    awaitState(again, JobState.DONE);
    assertThat(view(again).request().tables()).containsExactly("web.odd");
    assertThat(engine.commits).as("a dry run's retry is one too").hasSize(2);

    RequestSummaries.RequestList first = stores.summaries().page(null, null, 2);
    assertThat(first.requests()).extracting("id").containsExactly(again, run);
    assertThat(stores.summaries().page(null, first.next(), 2).requests())
        .extracting("id")
        .containsExactly(plan);
    assertThat(stores.summaries().page(TableName.parse("web.a"), null, 9).requests())
        .extracting("id")
        .containsExactly(run, plan);
  }

  @Test
  void jobsThatWaitForAPauseAreCountedListedAndCancelledOneByOne() {
    List.of("web.a", "web.b", "sales.ruled").forEach(engine::add);
    start(POLICY).stores.limits().pause("ann", null);
    String id = submit("web.*");
    service.sweep.runIfDue();
    await().until(() -> overview().waiting() == 3);
    List<Task> waiting = stores.tasks().page(null, JobState.QUEUED, 0, 9);
    assertThat(waiting).extracting(Task::name).containsExactly("web.a", "web.b", "sales.ruled");
    assertThatThrownBy(() -> service.submitter.retry("ann", id))
        .hasMessageContaining("not finished");

    stores.requests().cancelJob("ann", waiting.get(0).id());
    assertThatThrownBy(() -> stores.requests().cancelJob("ann", waiting.get(2).id()))
        .hasMessageContaining("policy");
    assertThat(stores.tasks().page(TableName.parse("web.a"), null, 0, 9)).isEmpty();
    stores.limits().resume("ann");
    awaitIdle();
    assertThat(engine.commits).containsExactlyInAnyOrder("web.b", "sales.ruled");
    assertThat(status("web.a").phase()).isEqualTo(Phase.HIVE);

    awaitState(service.submitter.retry("ann", id), JobState.DONE);
    assertThat(engine.commits).hasSize(3);
  }

  @Test
  void anOutageOfTheCatalogIsShownAndARefreshNoticesADrop() {
    engine.add("web.a");
    start(NO_RULES);
    hint("web.a");
    assertThat(stores.search().view(status("web.a")).seenAt()).isNotNull();

    engine.outage = CalveException.unavailable("The metastore does not answer.", null);
    Instant answered = overview().catalogHealth().answeredAt();
    service.probe.probe();
    assertThat(overview().catalogHealth())
        .isEqualTo(new CatalogProbe.CatalogHealth(answered, "The metastore does not answer."));
    engine.outage = null;
    service.probe.probe();
    assertThat(overview().catalogHealth().error()).isNull();

    engine.tables.clear();
    assertThat(service.reconciler.refresh(TableName.parse("web.a"))).isEmpty();
    awaitIdle();
    assertThat(list(ALL)).isEmpty();
    assertThat(assessmentsAfter(Duration.ZERO)).isZero();
  }

  private Overview overview() {
    service.overview.refresh();
    return service.overview.current();
  }

  private Readiness readiness(String table) {
    return stores.search().view(status(table)).readiness();
  }

  private void assessAll() {
    engine.tables.forEach((name, table) -> service.assessor.assessNext());
  }

  private int assessmentsAfter(Duration time) {
    clock.advance(time);
    assessAll();
    return engine.assessed.size();
  }
}
