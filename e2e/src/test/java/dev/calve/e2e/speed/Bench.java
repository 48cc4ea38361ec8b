package dev.calve.e2e.speed;

import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.S3a;
import dev.calve.sandbox.aws.Minio;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.spark.StockSpark;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The servers of one benchmark: a metastore that nothing else uses, and MinIO if it is wanted. */
final class Bench implements AutoCloseable {
  static final int RUNS = Integer.getInteger("calve.runs", 3);
  static final List<String> OPTIMISING =
      List.of("-XX:TieredStopAtLevel=4", "-XX:-UseSerialGC", "-XX:+UseParallelGC");
  private static final Duration S3_DELAY = Duration.ofMillis(20);

  final Metastore metastore;
  final Storage storage;
  private final Minio minio;
  private final SlowProxy proxy;
  private final Path folder = Lake.folder("bench");
  private StockSpark spark;
  private int databases;

  Bench(boolean onS3) {
    this(onS3, S3_DELAY);
  }

  Bench(boolean onS3, Duration delay) {
    minio = onS3 ? new Minio(folder.resolve("minio"), "lake") : null;
    proxy = onS3 ? new SlowProxy(minio.endpoint(), delay) : null;
    storage = Storages.open(Map.of(), onS3 ? minio.environment() : Map.of());
    Metastore.Builder builder =
        Metastore.in(folder.resolve("metastore")).set("hive.stats.autogather", "false");
    if (onS3) {
      S3a.connect(builder, minio.endpoint());
    }
    metastore = builder.start();
  }

  /** A new database's name, and the folder for its tables. */
  record Place(String database, String folder) {}

  Place newDatabase() {
    String name = "bench" + ++databases;
    Place place =
        new Place(name, (minio == null ? "file:" + folder + "/tables/" : "s3a://lake/") + name);
    HiveTables.createDatabase(metastore, place);
    return place;
  }

  /** The command as a user runs it, behind the proxy if there is one. */
  Calve calve() {
    Calve calve =
        Calve.command().with("CALVE_CATALOG", metastore.uri()).with("CALVE_JAVA_OPTS", "");
    if (minio != null) {
      for (Map.Entry<String, String> variable : minio.environment().entrySet()) {
        calve = calve.with(variable.getKey(), variable.getValue());
      }
      calve = calve.with("AWS_ENDPOINT_URL", proxy.endpoint());
    }
    return calve;
  }

  /** Starts a Spark to be timed, behind the proxy if there is one. */
  StockSpark peer(List<String> jvmOptions) {
    return start(jvmOptions, proxy == null ? null : proxy.endpoint());
  }

  /** A warm Spark, for making and checking tables. */
  StockSpark spark() {
    if (spark == null) {
      spark = start(OPTIMISING, minio == null ? null : minio.endpoint());
    }
    return spark;
  }

  /** The requests that passed the proxy since the last call. */
  long takeRequests() {
    return proxy == null ? 0 : proxy.takeCount();
  }

  private StockSpark start(List<String> jvmOptions, String s3) {
    StockSpark.Builder builder =
        StockSpark.in(Lake.folder("spark"), metastore).jvmOptions(jvmOptions);
    if (s3 != null) {
      S3a.connect(builder, s3);
    }
    return builder.start();
  }

  @Override
  public void close() throws IOException {
    try (storage;
        minio;
        proxy;
        metastore) {
      if (spark != null) {
        spark.close();
      }
    }
    Folders.delete(folder);
  }
}
