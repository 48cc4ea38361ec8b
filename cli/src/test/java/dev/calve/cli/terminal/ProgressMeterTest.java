package dev.calve.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.status.Progress;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ProgressMeterTest {
  private final StringWriter err = new StringWriter();
  private final Terminal terminal =
      new Terminal(new PrintWriter(new StringWriter()), new PrintWriter(err), false);
  private Instant now = Instant.EPOCH;

  @Test
  void aStepShowsItsRateAndTimeLeftWithoutFloodingALog() {
    ProgressListener listener =
        new ProgressMeter(terminal, () -> now, 1).observe(TableName.parse("a.b"));
    for (int second = 0; second < 8; second++) {
      now = Instant.ofEpochSecond(second);
      listener.progress(new Progress("inspecting files", second * 100L, 10_000));
    }
    assertThat(err.toString().lines())
        .containsExactly(
            "a.b: inspecting files 0/10,000",
            "a.b: inspecting files 500/10,000, 100/s, 1m 35s left");
  }

  @Test
  void manyTablesShowTheirOwnRate() {
    ProgressMeter meter = new ProgressMeter(terminal, () -> now, 200);
    now = Instant.ofEpochSecond(30);
    meter.tableFinished();
    assertThat(err.toString().lines()).containsExactly("[tables 1/200, 2.0/min, 1h 39m left]");
  }
}
