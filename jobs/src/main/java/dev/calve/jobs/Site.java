package dev.calve.jobs;

import dev.calve.core.policy.Spelling;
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

/** The way to the warehouse's files, opened once in each JVM that a job reaches. */
public record Site(Map<String, String> conf) implements Serializable {
  private record Opened(Storage storage, Configuration hadoop) {}

  private static final Map<Map<String, String>, Opened> OPENED = new ConcurrentHashMap<>();

  public Storage storage() {
    return opened().storage();
  }

  /** Shared: copy it before changing it. */
  public Configuration hadoop() {
    return opened().hadoop();
  }

  public long number(String setting, long otherwise) {
    return Spelling.number(setting, conf.get(setting), otherwise);
  }

  private Opened opened() {
    return OPENED.computeIfAbsent(conf, Site::open);
  }

  private static Opened open(Map<String, String> conf) {
    // Hive's SerDes parse and print times in the JVM's zone.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    SparkEnv spark = SparkEnv.get();
    Configuration hadoop =
        spark == null ? new Configuration() : SparkHadoopUtil.get().newConfiguration(spark.conf());
    Storages.hadoopSettings(conf, System.getenv()).forEach(hadoop::set);
    return new Opened(Storages.open(conf, System.getenv()), hadoop);
  }
}
