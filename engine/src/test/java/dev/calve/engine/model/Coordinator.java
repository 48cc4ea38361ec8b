package dev.calve.engine.model;

import dev.calve.core.CalveException;
import dev.calve.core.request.Action;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.memory.Lake;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/**
 * One request, on an engine and a thread of its own. It runs only while the caller waits in {@link
 * #runUntil}, so a sequence of steps fixes the order of all writes.
 */
final class Coordinator {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "coordinator");
            thread.setDaemon(true);
            return thread;
          });

  /** No request needs this many, so a loop that never ends is a failure rather than a hang. */
  private static final int MOST_WRITES = 2_000;

  private static final class Death extends Error {
    private static final long serialVersionUID = 1L;

    Death() {
      super(null, null, false, false);
    }
  }

  final Step.Ask ask;
  final TableName table;
  final int began;
  final List<String> writes = new ArrayList<>();

  /** Whether a stop has befallen it, after which it may fail or be refused. */
  boolean disturbed;

  int swappedAt = Expected.NEVER;
  int changesSleptThrough;

  /** Whether the plan whose files it was moving was undone while it stood still. */
  boolean overruled;

  boolean dead;
  boolean ended;
  TableStatus answer;
  Throwable failure;

  private final Semaphore mayRun = new Semaphore(0);
  private final Semaphore stopped = new Semaphore(0);
  private final BiConsumer<Coordinator, String> afterWrite;
  private Stop stop;
  private int passed;
  private String pausedAt = "";
  private AssertionError broken;

  Coordinator(
      Lake lake,
      TableName table,
      Step.Ask ask,
      int began,
      BiConsumer<Coordinator, String> afterWrite) {
    this.ask = ask;
    this.table = table;
    this.began = began;
    this.afterWrite = afterWrite;
    Engine engine =
        lake.engine(
            (what, write) -> write(what, write, true),
            (what, write) -> write(what, write, false),
            this::list);
    THREADS.execute(() -> work(engine));
  }

  Command command() {
    return ask.command();
  }

  /** Whether it was asked for this, and not as a dry run. */
  boolean does(Action action) {
    return command().action == action && !ask.dryRun();
  }

  /** Whether it stands still just before or after a write whose description has this text. */
  boolean pausedAt(String write) {
    return pausedAt.contains(write);
  }

  boolean amidMoves() {
    return pausedAt(" to ")
        || pausedAt("delete " + World.FOLDER + "/")
        || (pausedAt("delete") && pausedAt("/superseded/"));
  }

  void runUntil(Stop next) {
    stop = next;
    passed = 0;
    mayRun.release();
    stopped.acquireUninterruptibly();
    if (broken != null) {
      throw broken;
    }
  }

  /** Lets it run to its end. */
  void spare() {
    stop = Stop.NEVER;
  }

  void kill() {
    dead = true;
    runUntil(Stop.NEVER);
  }

  private void work(Engine engine) {
    mayRun.acquireUninterruptibly();
    try {
      answer =
          engine.run(
              command().request(table, ask.dryRun(), ask.acceptsRisks()), ProgressListener.NONE);
    } catch (Throwable thrown) {
      failure = thrown;
    }
    ended = true;
    stopped.release();
  }

  private void list(String folder) {
    String what = Stop.LISTING + folder;
    if (stop.write().startsWith(Stop.LISTING)
        && what.contains(stop.write())
        && passed++ == stop.passed()) {
      pausedAt = Stop.LISTING;
      suffer(stop.fate(), "before " + what, false);
    }
  }

  private void write(String what, Runnable write, boolean toCatalog) {
    boolean due = what.contains(stop.write()) && passed++ == stop.passed();
    Stop mine = stop;
    pausedAt = what;
    if (due && !mine.after()) {
      suffer(mine.fate(), "before " + what, false);
    }
    if (dead) {
      throw new Death();
    }
    write.run();
    writes.add(what);
    try {
      Promises.require(writes.size() < MOST_WRITES, "The request never ends.");
      afterWrite.accept(this, what);
    } catch (AssertionError | RuntimeException e) {
      broken = new AssertionError(e.getMessage() + "\nThat was after: " + what, e);
      dead = true;
      throw new Death();
    }
    if (due && stop.equals(mine) && mine.after()) {
      suffer(mine.fate(), "after it", toCatalog && !what.matches(".*(partition|unregister).*"));
    }
  }

  private void suffer(Stop.Fate fate, String when, boolean commit) {
    if (!dead) {
      disturbed = true;
      writes.add("(" + fate + " " + when + ")");
      switch (fate) {
        case DIE -> dead = true;
        case FAIL -> {
          CalveException broke = CalveException.unavailable("The connection broke.", null);
          throw commit ? new CommitStateUnknownException(broke) : broke;
        }
        case PAUSE -> {
          stopped.release();
          mayRun.acquireUninterruptibly();
        }
      }
    }
    if (dead) {
      throw new Death();
    }
  }
}
