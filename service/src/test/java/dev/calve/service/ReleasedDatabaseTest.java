package dev.calve.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.api.JobState;
import dev.calve.core.api.PauseState;
import dev.calve.core.api.RequestBody;
import dev.calve.core.finding.Code;
import dev.calve.core.warehouse.Totals;
import dev.calve.service.publish.Overview;
import dev.calve.service.store.Outbox;
import dev.calve.service.store.TableFilter;
import dev.calve.service.store.TableTotals;
import dev.calve.service.store.TableView;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Opens the database that the first release wrote. */
class ReleasedDatabaseTest extends ServiceHarness {
  private static final Instant AN_HOUR_LATER = Instant.parse("2026-12-26T10:30:00Z");
  private static final String RUNNING = "e4963b16-9fea-4ab5-a80b-433291f29e51";
  private static final String WAITING = "ddf0f2ac-fce1-49aa-8cbc-225da5f8b90c";

  @BeforeEach
  void restore() throws SQLException {
    String url =
        "jdbc:h2:%s;MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE".formatted(folder.resolve("calve"));
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("RUNSCRIPT FROM 'classpath:databases/version-1.sql' CHARSET 'UTF-8'");
    }
    clock.advance(Duration.between(clock.instant(), AN_HOUR_LATER));
  }

  @Test
  void everythingIsFound() {
    open(POLICY);

    assertThat(stores.search().page(ALL, "", 100).tables())
        .extracting(TableView::status)
        .extracting(table -> table.table() + " " + table.phase().label())
        .containsExactly(
            "sales.fresh queued",
            "sales.orders converted",
            "sales.text blocked",
            "web.back rolled-back",
            "web.clicks shadowing",
            "web.final finalized",
            "web.plain blocked",
            "web.running converting",
            "web.waiting queued");
    assertThat(list(new TableFilter().finding(Code.FILE_FORMAT))).containsExactly("sales.text");
    assertThat(status("sales.orders").history())
        .extracting(entry -> entry.phase().label())
        .containsExactly("queued", "converting", "converted", "evolving", "converted");
    assertThat(status("web.clicks").evidence().rows()).isEqualTo(1);
    assertThat(stores.database().list(String.class, "SELECT id FROM request ORDER BY created_at"))
        .extracting(id -> view(id).request().action().label() + " " + view(id).state().label())
        .containsExactly(
            "evolve done",
            "snapshot done",
            "migrate done",
            "rollback done",
            "migrate done",
            "finalize done",
            "explain done",
            "evolve blocked",
            "migrate running",
            "migrate queued",
            "migrate queued");
    assertThat(stores.outbox().oldest())
        .extracting(Outbox.Message::recordKey)
        .containsExactly("default/web.waiting");
    assertThat(stores.audit().page(Long.MAX_VALUE, 100).entries())
        .hasSize(12)
        .anyMatch(entry -> entry.action().equals("pause") && entry.detail().equals("A freeze."));

    Overview overview = service.overview.current();
    assertThat(overview.pause())
        .isEqualTo(
            new PauseState(true, "local", "A freeze.", Instant.parse("2026-12-26T09:29:18.710Z")));
    assertThat(overview.cutoversToday()).isEqualTo(3);
    assertThat(overview.lastSweep()).isNotNull();
    assertThat(overview.samples())
        .extracting(TableTotals.Sample::tables)
        .containsExactly(0L, 9L, 9L);
    assertThat(overview.running())
        .extracting(job -> job.request(), job -> job.progress().step())
        .containsExactly(tuple(RUNNING, "waiting for a writer to finish"));
  }

  @Test
  void itsTablesGetAReadinessAndItsAuditTrailTheOutcomes() {
    Overview overview = open(POLICY).overview.current();

    assertThat(stores.search().page(ALL, "", 100).tables())
        .extracting(table -> table.status().table() + " " + table.readiness().label())
        .containsExactly(
            "sales.fresh not-assessed",
            "sales.orders iceberg",
            "sales.text rewrite",
            "web.back not-assessed",
            "web.clicks ready",
            "web.final iceberg",
            "web.plain blocked",
            "web.running not-assessed",
            "web.waiting not-assessed");
    assertThat(overview.databases())
        .extracting(Totals::name, Totals::tables, Totals::iceberg)
        .containsExactly(tuple("web", 6L, 1L), tuple("sales", 3L, 1L));
    assertThat(list(new TableFilter().needingAttention()))
        .containsExactly("sales.text", "web.plain");
    assertThat(stores.audit().page(Long.MAX_VALUE, 100).entries())
        .filteredOn(entry -> entry.action().equals("evolve"))
        .extracting(entry -> entry.request().tables() + " " + entry.request().state().label())
        .containsExactly("[web.plain] blocked", "[sales.orders] done");
  }

  @Test
  void theWaitingWorkIsCarriedToItsEnd() {
    List.of("web.running", "web.plain", "sales.fresh", "web.gone").forEach(engine::add);
    engine.add("web.waiting").refused = true;
    start(POLICY);

    awaitState(RUNNING, JobState.DONE);
    assertThat(engine.commits).as("while paused").containsExactly("web.running");
    RequestBody again =
        body("web.waiting", ", \"allowRewrite\": true, \"sourceZone\": \"Europe/Berlin\"");
    assertThat(service.submitter.submit("local", "nightly-7", again)).isEqualTo(WAITING);
    stores.limits().resume("ann");
    awaitIdle();

    assertThat(view(WAITING).state()).isEqualTo(JobState.DONE);
    assertThat(engine.commits)
        .containsExactlyInAnyOrder("web.running", "web.waiting", "web.plain", "sales.fresh");
    assertThat(status("web.waiting").sequence()).isEqualTo(4);
    hint("web.gone");
    assertThat(status("web.gone").sequence()).as("of a table that was dropped").isEqualTo(2);
  }

  /** Unknown names are ignored on reading, so a renamed component would lose its value silently. */
  @ParameterizedTest
  @CsvSource({
    "dev.calve.core.status.TableStatus, SELECT status FROM table_state",
    "dev.calve.core.status.TableStatus, SELECT result FROM job WHERE result IS NOT NULL",
    "dev.calve.core.status.Progress, SELECT progress FROM job WHERE progress IS NOT NULL",
    "dev.calve.core.api.RequestBody, SELECT body FROM request",
    "dev.calve.core.api.PauseState, SELECT setting FROM control WHERE name = 'pause'"
  })
  void storedJsonKeepsEveryName(Class<?> type, String query) {
    open(POLICY);

    assertThat(stores.database().list(String.class, query))
        .isNotEmpty()
        .allSatisfy(
            json ->
                assertKept(
                    "",
                    Json.read(json, JsonNode.class),
                    Json.read(Json.text(Json.read(json, type)), JsonNode.class)));
  }

  private static void assertKept(String path, JsonNode stored, JsonNode written) {
    if (stored.isValueNode()) {
      assertThat((Object) written).as(path).isEqualTo(stored);
    }
    stored
        .properties()
        .forEach(e -> assertKept(path + "/" + e.getKey(), e.getValue(), written.path(e.getKey())));
    for (int i = 0; stored.isArray() && i < stored.size(); i++) {
      assertKept(path + "/" + i, stored.get(i), written.path(i));
    }
  }
}
