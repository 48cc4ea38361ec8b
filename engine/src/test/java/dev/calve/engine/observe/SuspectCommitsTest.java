package dev.calve.engine.observe;

import static dev.calve.engine.memory.Shop.ORDERS;
import static dev.calve.engine.memory.Shop.codes;
import static dev.calve.engine.memory.Shop.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.memory.Shop;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuspectCommitsTest {
  private final Shop shop = new Shop();

  @BeforeEach
  void convert() {
    shop.create(ORDERS, List.of("d1", "d2", "d3"));
    shop.run(ORDERS, Action.MIGRATE);
  }

  private void delete(Predicate<String> days) {
    shop.lake.iceberg.deleteCopyOnWrite(ORDERS, row -> days.test(row.get("day")));
  }

  private TableStatus partitionBy(String spec, boolean dryRun) {
    return shop.run(
        new Request(ORDERS, Action.EVOLVE, Options.DEFAULTS, dryRun)
            .withEvolution(
                new Evolution(
                    List.of(), List.of(), List.of(), List.of(), List.of(), spec, false, null,
                    null)));
  }

  @Test
  void aRemovalStandsUntilItIsAcceptedAndTheNextIsReportedAgain() {
    delete(day -> !day.equals("d3"));
    assertThat(codes(shop.run(ORDERS, Action.SYNC))).containsExactly(Code.MOST_DATA_REMOVED);

    TableStatus accepted = shop.run(ORDERS, Action.SYNC, Code.MOST_DATA_REMOVED);

    assertThat(accepted.findings()).isEmpty();
    assertThat(shop.status(ORDERS).history())
        .last()
        .asString()
        .contains("accepted MOST_DATA_REMOVED");
    shop.lake.iceberg.append(ORDERS, "main", List.of(row(4, "d4"), row(5, "d5")));
    assertThat(shop.status(ORDERS).findings()).isEmpty();
    delete(day -> !day.equals("d3"));
    assertThat(codes(shop.status(ORDERS))).containsExactly(Code.MOST_DATA_REMOVED);
  }

  @Test
  void aRemovalStopsNoRollback() {
    delete(day -> !day.equals("d3"));

    TableStatus back = shop.run(ORDERS, Action.ROLLBACK);

    assertThat(back.phase()).isEqualTo(Phase.ROLLED_BACK);
    assertThat(back.findings()).isEmpty();
    assertThat(shop.lake.rows(ORDERS)).containsExactly(row(3, "d3"));
  }

  @Test
  void aSpecWithoutAHiveKeyIsWarnedOfWhoeverMakesIt() {
    assertThat(codes(partitionBy("day, id", true))).isEmpty();
    assertThat(codes(partitionBy("id", true))).containsExactly(Code.KEY_LEAVES_SPEC);
    assertThat(shop.status(ORDERS).findings()).isEmpty();

    shop.run(ORDERS, Action.FINALIZE);
    shop.lake.iceberg.table(ORDERS).updateSpec().removeField("day").commit();

    assertThat(Shop.message(shop.status(ORDERS), Code.KEY_LEAVES_SPEC)).contains("by day");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "day, id"})
  void aDayThatADynamicOverwriteDoubledIsReportedUntilItIsRewrittenOrAccepted(String spec) {
    partitionBy(spec, false);
    shop.lake.iceberg.append(ORDERS, "main", List.of(row(7, "d1")));
    shop.lake.iceberg.replacePartitions(ORDERS, List.of(row(4, "d4")));
    assertThat(codes(shop.status(ORDERS))).doesNotContain(Code.PARTITION_DOUBLED);

    shop.lake.iceberg.replacePartitions(ORDERS, List.of(row(2, "d2")));

    assertThat(shop.lake.rows(ORDERS)).filteredOn(row(2, "d2")::equals).hasSize(2);
    assertThat(Shop.message(shop.status(ORDERS), Code.PARTITION_DOUBLED)).contains("day=d2");
    delete("d2"::equals);
    shop.lake.iceberg.replacePartitions(ORDERS, List.of(row(2, "d2")));
    assertThat(codes(shop.status(ORDERS))).doesNotContain(Code.PARTITION_DOUBLED);

    shop.lake.iceberg.replacePartitions(ORDERS, List.of(row(8, "d3")));
    assertThat(codes(shop.run(ORDERS, Action.SYNC))).contains(Code.PARTITION_DOUBLED);
    assertThat(codes(shop.run(ORDERS, Action.SYNC, Code.PARTITION_DOUBLED)))
        .doesNotContain(Code.PARTITION_DOUBLED);
  }
}
