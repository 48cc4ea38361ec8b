package dev.calve.cli.terminal;

import dev.calve.core.Units;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;

/** Shows how far the tables and their steps have come, how fast, and the time left. */
public final class ProgressMeter implements AutoCloseable {
  private static final Duration REDRAW = Duration.ofMillis(100);
  private static final Duration LOG_LINE = Duration.ofSeconds(5);

  private final Terminal terminal;
  private final InstantSource clock;
  private final int tables;
  private final Instant started;
  private Instant shown;
  private int finished;

  public ProgressMeter(Terminal terminal, InstantSource clock, int tables) {
    this.terminal = terminal;
    this.clock = clock;
    this.tables = tables;
    this.started = clock.instant();
    this.shown = started;
  }

  public ProgressListener observe(TableName table) {
    return new ProgressListener() {
      private Progress first = new Progress("", 0, 0);
      private Instant since = started;

      @Override
      public void phase(TableStatus status) {
        progress(new Progress(status.phase().label(), 0, 0));
      }

      @Override
      public void progress(Progress now) {
        boolean newStep = !now.step().equals(first.step()) || now.done() < first.done();
        if (newStep) {
          first = now;
          since = clock.instant();
        }
        String line = table + ": " + now.step() + figures(now, first.done(), since);
        show(newStep && tables == 1, line);
      }
    };
  }

  public synchronized void tableFinished() {
    finished++;
    if (finished < tables) {
      show(false, "");
    }
  }

  private synchronized void show(boolean atOnce, String step) {
    Instant now = clock.instant();
    if (!atOnce && now.isBefore(shown.plus(terminal.interactive() ? REDRAW : LOG_LINE))) {
      return;
    }
    shown = now;
    String overall =
        tables == 1
            ? ""
            : " [tables%s]".formatted(figures(new Progress("", finished, tables), 0, started));
    terminal.live((step + overall).strip());
  }

  private String figures(Progress now, long doneBefore, Instant since) {
    if (now.total() == 0 && now.done() == 0) {
      return "";
    }
    String count =
        " "
            + TextTable.number(now.done())
            + (now.total() == 0 ? "" : "/" + TextTable.number(now.total()));
    long millis = Duration.between(since, clock.instant()).toMillis();
    if (millis <= 0 || now.done() <= doneBefore) {
      return count;
    }
    double perSecond = (now.done() - doneBefore) * 1000.0 / millis;
    String rate =
        perSecond >= 1
            ? TextTable.number(Math.round(perSecond)) + "/s"
            : String.format(Locale.ROOT, "%.1f/min", perSecond * 60);
    long left = now.total() - now.done();
    return count
        + ", "
        + rate
        + (left <= 0 ? "" : ", " + Units.span((long) Math.ceil(left / perSecond)) + " left");
  }

  @Override
  public void close() {
    terminal.clear();
  }
}
