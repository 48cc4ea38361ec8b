package dev.calve.jobs.runtime;

import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkEnv;
import org.apache.spark.deploy.SparkHadoopUtil;

/** A worker's settings, with the storage and Hadoop configuration that each JVM opens once. */
public record WorkerEnvironment(Map<String, String> conf) implements Serializable {
  private record Opened(Storage storage, Configuration hadoop) {}

  private static final String CODECS = "io.compression.codecs";
  private static final String PURE_JAVA_CODECS =
      "io.airlift.compress.lzo.LzopCodec,io.airlift.compress.lzo.LzoCodec,io.airlift.compress.zstd.ZstdCodec";

  private static final Map<Map<String, String>, Opened> OPENED = new ConcurrentHashMap<>();

  public Storage storage() {
    return opened().storage();
  }

  /** Shared: copy it before changing it. */
  public Configuration hadoop() {
    return opened().hadoop();
  }

  private Opened opened() {
    return OPENED.computeIfAbsent(conf, WorkerEnvironment::open);
  }

  private static Opened open(Map<String, String> conf) {
    // Hive's SerDes parse and print times in the JVM's zone.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    SparkEnv spark = SparkEnv.get();
    Configuration hadoop =
        spark == null ? new Configuration() : SparkHadoopUtil.get().newConfiguration(spark.conf());
    Storages.hadoopSettings(conf, System.getenv()).forEach(hadoop::set);
    // Trino and Athena read LZO and Zstandard, and Spark ships the library that they use for it.
    hadoop.set(CODECS, PURE_JAVA_CODECS + "," + hadoop.get(CODECS, ""));
    return new Opened(Storages.open(conf, System.getenv()), hadoop);
  }
}
