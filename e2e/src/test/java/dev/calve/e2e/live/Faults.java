package dev.calve.e2e.live;

import dev.calve.catalog.Catalog;
import dev.calve.catalog.Catalogs;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.Engine;
import dev.calve.engine.EngineSettings;
import dev.calve.engine.Engines;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;

/**
 * Injects a death into an engine that works on the real metastore and real files. From the chosen
 * write on, every call fails, so that no clean-up runs, just as in a killed process. A death after
 * a write is also a reply that never arrived.
 */
final class Faults implements AutoCloseable {
  private static final Set<String> WRITES =
      Set.of(
          "write",
          "writeOnce",
          "delete",
          "createFolderLike",
          "newOutputFile",
          "deleteFile",
          "cutOver",
          "register",
          "unregister",
          "replacePartitions",
          "restore",
          "commit");

  /** Not an exception, so that nothing handles it. */
  static final class Death extends Error {
    private static final long serialVersionUID = 1L;
  }

  private final Engine engine;
  private volatile Thread victim;
  private int left;
  private boolean dead;

  Faults() {
    EngineSettings settings = Lake.settings(Lake.metastore().uri(), Map.of(), Map.of());
    Storage storage = guard(Storage.class, Storages.open(settings.conf(), settings.environment()));
    engine =
        Engines.over(
            settings,
            guard(
                Catalog.class,
                Catalogs.open(
                    settings.catalog(), settings.conf(), settings.environment(), storage)),
            storage);
  }

  Engine engine() {
    return engine;
  }

  /**
   * Runs steps that die once a number of writes are done. A death just after one write leaves the
   * same state as a death just before the next, so these points cover both.
   *
   * @return whether the fault fired, which it does unless the steps end first
   */
  boolean dieAt(int point, Runnable steps) {
    left = point;
    dead = false;
    victim = Thread.currentThread();
    try {
      steps.run();
    } catch (Death | RuntimeException e) {
      if (!dead) {
        throw e;
      }
    } finally {
      victim = null;
    }
    return dead;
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
              boolean write = watched && WRITES.contains(method.getName());
              if (watched) {
                dieIf(write && left == 0);
              }
              Object result = call(real, method, arguments);
              if (write) {
                dieIf(--left == 0);
              }
              return result instanceof TableOperations operations
                      && method.getName().equals("operations")
                  ? guard(TableOperations.class, operations)
                  : result instanceof FileIO io && type == Storage.class
                      ? guard(FileIO.class, io)
                      : result;
            }));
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
  public void close() {
    engine.close();
  }
}
