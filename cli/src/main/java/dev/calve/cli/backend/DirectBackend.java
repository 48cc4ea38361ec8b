package dev.calve.cli.backend;

import dev.calve.core.CalveException;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.api.ProgressListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;

/** Runs the engine in this process. Its logs are kept only if something failed. */
public final class DirectBackend implements Backend {
  private static final String CATALOG_NAME = CalveSettings.CATALOG_NAME.in(Map.of());

  private final Engine engine;
  private final Path workDir;
  private volatile boolean failed;

  private DirectBackend(Engine engine, Path workDir) {
    this.engine = engine;
    this.workDir = workDir;
  }

  public static Backend open(
      String catalog,
      Map<String, String> conf,
      Map<String, String> environment,
      Function<EngineSettings, Engine> engines) {
    Path workDir;
    try {
      workDir = Files.createTempDirectory("calve-");
    } catch (IOException e) {
      throw CalveException.failed("Cannot make a temporary folder: " + e.getMessage(), e);
    }
    try {
      return new DirectBackend(
          engines.apply(new EngineSettings(CATALOG_NAME, catalog, conf, environment, workDir)),
          workDir);
    } catch (RuntimeException e) {
      FileUtils.deleteQuietly(workDir.toFile());
      throw e;
    }
  }

  @Override
  public String catalogName() {
    return CATALOG_NAME;
  }

  @Override
  public List<TableName> resolve(TablePattern pattern) {
    // An exact name is not looked up here: a request with --root can find a dropped table's record.
    return pattern.exact().map(List::of).orElseGet(() -> engine.resolve(pattern));
  }

  @Override
  public HiveTable describe(TableName table) {
    return engine
        .describe(table)
        .orElseThrow(() -> CalveException.notFound("There is no table " + table + "."));
  }

  @Override
  public TableStatus status(TableName table, Options options) {
    return engine.status(table, options);
  }

  @Override
  public TableStatus run(Request request, ProgressListener listener) {
    boolean ended = false;
    try {
      TableStatus status = engine.run(request, listener);
      ended = status.phase() != Phase.FAILED;
      return status;
    } finally {
      if (!ended) {
        failed = true;
      }
    }
  }

  @Override
  public void close() {
    engine.close();
    if (!failed) {
      FileUtils.deleteQuietly(workDir.toFile());
    }
  }
}
