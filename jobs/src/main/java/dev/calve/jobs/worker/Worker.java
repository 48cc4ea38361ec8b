package dev.calve.jobs.worker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.Retries;
import dev.calve.core.job.SparkVersion;
import dev.calve.core.settings.CalveSettings;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.version.ThisSpark;
import dev.calve.storage.HadoopUser;
import dev.calve.storage.StorageSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.package$;
import scala.Tuple2;

/**
 * Starts Spark, and serves the mailbox that its one argument names until it is idle or orphaned.
 */
public final class Worker {
  private Worker() {}

  public static void main(String[] args) throws InterruptedException {
    if (args.length != 1) {
      System.err.println("Usage: " + Worker.class.getName() + " MAILBOX");
      System.exit(2);
    }
    requireOwnSpark();
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    SparkConf sparkConf =
        new SparkConf()
            .setIfMissing("spark.app.name", "calve")
            // By default Java's serializer describes every class anew after 100 objects.
            .setIfMissing("spark.serializer.objectStreamReset", "2000")
            .set("spark.sql.ansi.enabled", "false")
            .set("spark.sql.session.timeZone", "UTC");
    Map<String, String> conf = conf(sparkConf);
    conf.forEach(
        (key, value) -> {
          if (key.startsWith("spark.")) {
            sparkConf.set(key, value);
          }
        });
    if (System.getenv(Mailbox.CONF_VARIABLE) != null) {
      exitWithParent();
    }
    HadoopUser.logIn(new StorageSettings(conf, System.getenv()));
    try (JavaSparkContext spark = new JavaSparkContext(sparkConf)) {
      WorkerEnvironment environment = new WorkerEnvironment(conf);
      new MailboxServer(
              spark, environment, environment.storage(), new Mailbox(args[0]), Retries.DEFAULT)
          .serve();
    }
  }

  /** calve's settings come inside Spark's, or, from the local runner, in the environment. */
  private static Map<String, String> conf(SparkConf spark) {
    Map<String, String> conf = new TreeMap<>();
    for (Tuple2<String, String> setting : spark.getAllWithPrefix(Mailbox.CONF_PREFIX)) {
      conf.put(setting._1(), setting._2());
    }
    String given = System.getenv(Mailbox.CONF_VARIABLE);
    if (given != null) {
      Json.read(given, JsonNode.class)
          .properties()
          .forEach(setting -> conf.put(setting.getKey(), setting.getValue().asText()));
    }
    return conf;
  }

  /** The local runner holds standard input open, so its end means that the coordinator is gone. */
  private static void exitWithParent() {
    Thread watch =
        new Thread(
            () -> {
              try {
                System.in.transferTo(OutputStream.nullOutputStream());
              } catch (IOException e) {
                System.err.println("Lost the coordinator: " + e);
              }
              System.exit(0);
            },
            "calve-parent");
    watch.setDaemon(true);
    watch.start();
  }

  /** On another Spark a job would fail midway, with a message about some method. */
  private static void requireOwnSpark() {
    SparkVersion found =
        SparkVersion.of(
            package$.MODULE$.SPARK_VERSION(), scala.util.Properties.versionNumberString());
    if (found != ThisSpark.VERSION) {
      throw CalveException.usage(
          "This is Spark %s, and the job jar is for Spark %s. Use %s, or set %s=%s."
              .formatted(
                  found,
                  ThisSpark.VERSION,
                  found.jar("calve-job"),
                  CalveSettings.SPARK_VERSION,
                  found));
    }
  }
}
