package dev.calve.core.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Json;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.explain.Query;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.table.TableName;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RequestBodyTest {
  private static final TableName TABLE = TableName.parse("sales.orders");
  private static final Options OPTIONS =
      new Options(
          true,
          VerifyLevel.FULL,
          Set.of(Code.CRAWLER),
          Timestamps.TIMESTAMP,
          ZoneId.of("Europe/Berlin"),
          Calendar.JULIAN,
          "s3://lake/calve");

  static Stream<Request> requests() {
    return Stream.of(
        new Request(TABLE, Action.MIGRATE, OPTIONS, true),
        request(Action.SNAPSHOT)
            .withLifecycle(new LifecycleOptions("copy", false, false))
            .withEvolution(Evolution.ofLayout("day(ts), country")),
        request(Action.SYNC).withLifecycle(new LifecycleOptions(null, true, false)),
        request(Action.ROLLBACK).withLifecycle(new LifecycleOptions(null, false, true)),
        request(Action.OPTIMIZE).withSortBy("country, ts DESC"),
        request(Action.RECLAIM),
        new Request(TABLE, Action.RECLAIM, OPTIONS, true),
        request(Action.EXPLAIN).withQuery(new Query(List.of("id"), "id > 1")),
        request(Action.EVOLVE)
            .withEvolution(
                new Evolution(
                    List.of("a=int"),
                    List.of("b"),
                    List.of("c=d"),
                    List.of("e=bigint"),
                    List.of("f=first"),
                    "hour(ts)",
                    true,
                    null,
                    null)));
  }

  @ParameterizedTest
  @MethodSource("requests")
  void everyOptionReachesTheService(Request request) {
    RequestBody received = Json.read(Json.text(RequestBody.of(request)), RequestBody.class);

    assertThat(received.request(TABLE)).isEqualTo(request);
  }

  @Test
  void reclaimDeletesOnlyWithYes() {
    assertThat(Json.read("{\"action\": \"reclaim\"}", RequestBody.class).request(TABLE).dryRun())
        .isTrue();
  }

  private static Request request(Action action) {
    return Request.of(TABLE, action, Options.DEFAULTS);
  }
}
