package dev.calve.e2e.harness;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.calve.core.Json;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.Engines;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.kafka.Kafka;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Jvm;
import dev.calve.sandbox.spark.StockSpark;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The servers that all scenarios share. Each starts on first use and ends with the test JVM. Data
 * and logs stay in {@code e2e/target/lake-1}. A scenario keeps to a {@link #database} of its own.
 */
public final class Lake {
  private static final Path ROOT =
      emptied(Checkout.root().resolve("e2e/target/" + System.getProperty("calve.lake", "lake-1")));

  /** Whether workers, and the Sparks that run unchanged jobs, are of version 4.1. */
  public static final boolean SPARK_4 = Boolean.getBoolean("calve.spark4");

  private static final Map<String, Integer> NAMES = new ConcurrentHashMap<>();

  /** A location that is the same on every machine: Hadoop's ViewFs maps it to {@link #MOUNTED}. */
  public static final String MOUNT = "viewfs://fixtures/lake";

  public static final Path MOUNTED = folder("mounted");
  private static final String MOUNT_LINK = "fs.viewfs.mounttable.fixtures.link./lake";

  private static final Lazy<Metastore> METASTORE =
      new Lazy<>(
          () ->
              Metastore.in(folder("metastore"))
                  .allowIncompatibleColumnChanges()
                  .notifications()
                  .backdating()
                  .set(MOUNT_LINK, "file://" + MOUNTED)
                  .start());
  private static final Lazy<Kafka> KAFKA = new Lazy<>(() -> Kafka.start(folder("kafka")));
  private static final Lazy<StockSpark> SPARK =
      new Lazy<>(
          () ->
              StockSpark.in(folder("spark"), metastore())
                  .set("spark.hadoop." + MOUNT_LINK, "file://" + MOUNTED)
                  .start());
  private static final Lazy<StockSpark> OLD_SPARK =
      new Lazy<>(() -> StockSpark.in(folder("old-spark"), metastore()).withoutIceberg().start());
  private static final Lazy<Engine> ENGINE =
      new Lazy<>(
          () -> openEngine(metastore().uri(), Map.of(MOUNT_LINK, "file://" + MOUNTED), Map.of()));

  private Lake() {}

  /** Hive Metastore 2.3.10. */
  public static Metastore metastore() {
    return METASTORE.get();
  }

  public static Kafka kafka() {
    return KAFKA.get();
  }

  /** Stock Spark with Iceberg's catalog. */
  public static StockSpark spark() {
    return SPARK.get();
  }

  /** Stock Spark that knows no Iceberg. */
  public static StockSpark oldSpark() {
    return OLD_SPARK.get();
  }

  /**
   * The engine in this JVM, with one warm worker: much quicker than {@link Calve}. Leave it open.
   */
  public static Engine engine() {
    return ENGINE.get();
  }

  /** Another engine, with a worker of its own. The caller closes it. */
  public static Engine openEngine(
      String catalog, Map<String, String> conf, Map<String, String> variables) {
    return Engines.open(settings(catalog, conf, variables));
  }

  /** The settings of an engine that finds the built job jars. */
  public static EngineSettings settings(
      String catalog, Map<String, String> conf, Map<String, String> variables) {
    System.setProperty("calve.job.classpath", workerClassPath());
    Map<String, String> environment = new HashMap<>(System.getenv());
    Jvm.isolate(environment);
    environment.putAll(variables);
    Map<String, String> settings = new HashMap<>(conf);
    // Tests are over before the optimising compiler would pay.
    settings.putIfAbsent(
        "spark.driver.extraJavaOptions",
        "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC");
    settings.putIfAbsent("calve.cutover.staging-quiet-seconds", "5");
    return new EngineSettings("default", catalog, settings, environment, folder("engine"));
  }

  public static String workerClassPath() {
    if (SPARK_4) {
      return Stream.concat(
              Stream.of(Checkout.root().resolve("spark4/jobs/target/calve-job-4.1.jar")),
              Checkout.serverClassPath("spark4").stream()
                  .filter(
                      jar ->
                          !jar.getFileName()
                              .toString()
                              .matches("classes|(iceberg|spark-avro|hive-hcatalog).*")))
          .map(Path::toString)
          .collect(Collectors.joining(File.pathSeparator));
    }
    Path jobs = Checkout.root().resolve("jobs/target");
    return jobs.resolve("calve-jobs.jar") + File.pathSeparator + jobs.resolve("lib") + "/*";
  }

  /** Has the shared engine act on {@code database.table}. */
  public static TableStatus run(Action action, String table, Options options) {
    return engine().run(Request.of(TableName.parse(table), action, options), ProgressListener.NONE);
  }

  /** The default options, but for these two. */
  public static Options options(boolean allowRewrite, VerifyLevel verify) {
    ObjectNode options = Json.mapper().valueToTree(Options.DEFAULTS);
    options.put("allowRewrite", allowRewrite).set("verify", Json.mapper().valueToTree(verify));
    return Json.mapper().convertValue(options, Options.class);
  }

  /** A new, empty folder. */
  public static Path folder(String name) {
    return Folders.create(ROOT.resolve(unique(name)));
  }

  /** Makes a new database, whose name begins as given. */
  public static Database database(String name) {
    String unique = unique(name);
    Path folder = Folders.create(ROOT.resolve("tables").resolve(unique));
    spark().sql("CREATE DATABASE %s LOCATION '%s'".formatted(unique, folder));
    return new Database(unique, folder);
  }

  private static String unique(String name) {
    int count = NAMES.merge(name, 1, Integer::sum);
    return count == 1 ? name : name + "_" + count;
  }

  private static Path emptied(Path folder) {
    Folders.delete(folder);
    return Folders.create(folder);
  }

  private static final class Lazy<T extends AutoCloseable> {
    private final Supplier<T> start;
    private T started;

    Lazy(Supplier<T> start) {
      this.start = start;
    }

    synchronized T get() {
      if (started == null) {
        T server = start.get();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> close(server)));
        started = server;
      }
      return started;
    }

    private static void close(AutoCloseable server) {
      try {
        server.close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
