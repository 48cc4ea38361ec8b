package dev.calve.e2e.live;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.e2e.harness.Relay;
import dev.calve.engine.Engines;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.EngineSettings;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;

/**
 * Injects a death into an engine that works on a real catalog and real files. From the chosen write
 * on, every call fails, so that no clean-up runs, just as in a killed process. A write is a call to
 * the storage, or a request on the catalog's wire, whose reply is then lost.
 */
final class Faults implements AutoCloseable {
  private static final Set<String> STORAGE_WRITES =
      Set.of(
          "write",
          "writeOnce",
          "delete",
          "createFolderLike",
          "newOutputFile",
          "deleteFile",
          "copy",
          "move",
          "deleteIfEmpty");
  private static final Pattern CATALOG_WRITE =
      Pattern.compile(
          "(?s)^.{8}(alter|create|drop|add)_(table|partitions)|AWSGlue\\.(Batch)?(Update|Create|Delete)");

  /** A lock that stayed would hold up each next run until it counts as abandoned. */
  private static final Pattern UNLOCK = Pattern.compile("(?s)^.{8}(unlock|set_ugi)");

  /** Not an exception, so that nothing handles it. */
  static final class Death extends Error {
    private static final long serialVersionUID = 1L;
  }

  private final Relay wire;
  private final Engine engine;
  private volatile Thread victim;
  private boolean dead;
  private int left;
  private int catalogDeaths;

  /**
   * @param settings for a catalog at a given port
   */
  Faults(int catalogPort, IntFunction<EngineSettings> settings) {
    wire = new Relay(catalogPort, this::judge);
    EngineSettings own = settings.apply(wire.port());
    Storage storage = guard(Storage.class, Storages.open(own.conf(), own.environment()));
    engine =
        Engines.over(
            own,
            guard(
                Catalog.class,
                Catalogs.open(own.catalog(), own.conf(), own.environment(), storage)),
            storage);
  }

  Engine engine() {
    return engine;
  }

  /** How many deaths since the last call came with a write to the catalog. */
  synchronized int takeCatalogDeaths() {
    int deaths = catalogDeaths;
    catalogDeaths = 0;
    return deaths;
  }

  /**
   * Runs steps that die once a number of writes are done. A death just after one write leaves the
   * same state as a death just before the next, so these points cover both.
   *
   * @return whether the fault fired, which it does unless the steps end first
   */
  boolean dieAt(int point, Runnable steps) {
    synchronized (this) {
      left = point;
      dead = false;
    }
    victim = Thread.currentThread();
    try {
      steps.run();
    } catch (Death | RuntimeException e) {
      if (!died()) {
        throw e;
      }
    } finally {
      victim = null;
    }
    return died();
  }

  private synchronized boolean died() {
    return dead;
  }

  private synchronized Relay.Fate judge(String request) {
    if (victim == null || UNLOCK.matcher(request).find()) {
      return Relay.Fate.PASSES;
    }
    boolean write = CATALOG_WRITE.matcher(request).find();
    dead |= write && left == 0;
    if (dead) {
      return Relay.Fate.LOST;
    }
    dead = write && --left == 0;
    catalogDeaths += dead ? 1 : 0;
    return dead ? Relay.Fate.REPLY_LOST : Relay.Fate.PASSES;
  }

  private <T> T guard(Class<T> type, T real) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              boolean watched =
                  Thread.currentThread().equals(victim)
                      && !Arrays.toString(arguments).contains("/mailboxes/");
              boolean write = watched && STORAGE_WRITES.contains(method.getName());
              if (watched) {
                before(write);
              }
              Object result = call(real, method, arguments);
              if (write) {
                after();
              }
              return result instanceof FileIO io && type == Storage.class
                  ? guard(FileIO.class, io)
                  : result;
            }));
  }

  private synchronized void before(boolean write) {
    dieIf(write && left == 0);
  }

  private synchronized void after() {
    dieIf(--left == 0);
  }

  private void dieIf(boolean due) {
    dead |= due;
    if (dead) {
      throw new Death();
    }
  }

  private static Object call(Object real, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  @Override
  public void close() throws IOException {
    try (wire) {
      engine.close();
    }
  }
}
