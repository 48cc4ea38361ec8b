package dev.calve.engine;

import static dev.calve.engine.memory.Shop.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.memory.Shop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a request that does not go through leaves behind, on a lake in memory. */
class CancellationTest {
  private final Shop shop = new Shop();

  @ParameterizedTest
  @EnumSource(names = {"HIVE", "ROLLED_BACK"})
  void aCancelledConversionLeavesItsTableInThePhaseThatItHad(Phase before) {
    shop.create(ORDERS, List.of("a", "b"));
    if (before == Phase.ROLLED_BACK) {
      shop.run(ORDERS, Action.MIGRATE);
      shop.run(ORDERS, Action.ROLLBACK);
    }
    ProgressListener cancelling =
        new ProgressListener() {
          @Override
          public void beforeCutOver() {
            Thread.currentThread().interrupt();
            throw CalveException.failed("Cancelled.");
          }
        };
    Request migrate = Request.of(ORDERS, Action.MIGRATE, Options.DEFAULTS);

    assertThatThrownBy(() -> shop.lake.engine().run(migrate, cancelling)).hasMessage("Cancelled.");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(shop.status(ORDERS).phase()).isEqualTo(before);
    assertThat(shop.run(migrate).phase()).isEqualTo(Phase.CONVERTED);
    assertThat(shop.lake.rows(ORDERS)).hasSize(2);
  }

  @Test
  void aRefusalsSummaryIsItsCause() {
    shop.create(ORDERS, List.of("a"));

    TableStatus refused = shop.run(ORDERS, Action.FINALIZE);

    assertThat(refused.summary()).isEqualTo(Shop.message(refused, Code.NOT_CONVERTED)).isNotEmpty();
  }
}
