package dev.calve.core.settings;

import static dev.calve.core.settings.SettingType.COUNT;
import static dev.calve.core.settings.SettingType.DURATION;
import static dev.calve.core.settings.SettingType.FLAG;
import static dev.calve.core.settings.SettingType.FOLDER;
import static dev.calve.core.settings.SettingType.HIVE_DURATION;
import static dev.calve.core.settings.SettingType.LIST;
import static dev.calve.core.settings.SettingType.PERIOD;
import static dev.calve.core.settings.SettingType.SECONDS;
import static dev.calve.core.settings.SettingType.SIGNED_SECONDS;
import static dev.calve.core.settings.SettingType.TEXT;
import static dev.calve.core.settings.SettingType.atLeast;
import static dev.calve.core.settings.SettingType.between;
import static dev.calve.core.settings.SettingType.choice;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Every {@code calve.*} setting. docs/settings.md gives their meanings, and a test compares. */
public final class CalveSettings {
  /** Where Spark runs. */
  public enum Runner {
    LOCAL,
    SPARK_SUBMIT,
    KUBERNETES,
    EMR_SERVERLESS
  }

  /** How a metastore's entry becomes Iceberg. */
  public enum Swap {
    ALTER,
    RENAME
  }

  /** A query engine that cannot read all that Iceberg's own readers can. */
  public enum Reader {
    TRINO,
    ATHENA,
    SNOWFLAKE
  }

  /** How the service writes log lines. */
  public enum LogFormat {
    TEXT,
    JSON
  }

  /** How the connection to the mail server is encrypted. */
  public enum SmtpSecurity {
    STARTTLS,
    TLS,
    NONE
  }

  /** Whatever follows it is a setting of Iceberg's REST client. */
  public static final String TARGET_PREFIX = "calve.target.";

  /** Whatever follows it is a setting of Kafka's clients. */
  public static final String KAFKA_CLIENT_PREFIX = "calve.kafka.client.";

  private static final Map<String, Setting<?>> BY_KEY = new TreeMap<>();

  // Converting and evolving
  public static final Setting<Duration> STAGING_QUIET =
      add("calve.cutover.staging-quiet-seconds", SECONDS, "30");
  public static final Setting<Duration> STAGING_WAIT =
      add("calve.cutover.staging-wait-seconds", SECONDS, "180");
  public static final Setting<Long> LIST_ON_SPARK_FILES =
      add("calve.cutover.list-on-spark-files", atLeast(0), "100000");
  public static final Setting<Boolean> FIND_VIEWS = add("calve.views.find", FLAG, "true");
  public static final Setting<Long> IMPORT_BATCH_PARTITIONS =
      add("calve.import.batch-partitions", atLeast(0), "20000");
  public static final Setting<Long> REWRITE_BATCH_FILES =
      add("calve.rewrite.batch-files", atLeast(1), "1000");
  public static final Setting<Long> REWRITE_BATCH_BYTES =
      add("calve.rewrite.batch-bytes", atLeast(1), "17179869184");
  public static final Setting<List<Reader>> READERS =
      add("calve.readers", SettingType.choices(Reader.class), null);
  public static final Setting<String> TARGET = add("calve.target", SettingType.URL, null);

  // The metastore and Kerberos
  public static final Setting<Duration> LOCK_TIMEOUT =
      add("calve.metastore.lock-timeout", HIVE_DURATION, "3m");
  public static final Setting<Duration> FENCE_DELAY =
      add("calve.metastore.fence-delay", HIVE_DURATION, "0");
  public static final Setting<Swap> SWAP = add("calve.metastore.swap", choice(Swap.class), "alter");
  public static final Setting<String> KERBEROS_PRINCIPAL = text("calve.kerberos.principal");
  public static final Setting<String> KERBEROS_KEYTAB = text("calve.kerberos.keytab");

  // Storage
  public static final Setting<Boolean> S3_DIRECT_READS = add("calve.s3.direct-reads", FLAG, "true");

  // Spark workers
  public static final Setting<Runner> RUNNER = add("calve.runner", choice(Runner.class), "local");
  public static final Setting<Duration> WORKER_IDLE =
      add("calve.worker.idle-seconds", SIGNED_SECONDS, "600");
  public static final Setting<Long> SMALL_TABLE_FILES =
      add("calve.worker.small-table-files", atLeast(0), "200");

  // Cluster runners
  public static final Setting<String> RUNNER_FOLDER = add("calve.runner.folder", FOLDER, null);
  public static final Setting<String> RUNNER_JAR = text("calve.runner.jar");
  public static final Setting<Integer> MIN_EXECUTORS =
      add("calve.runner.min-executors", COUNT, "2");
  public static final Setting<Integer> MAX_EXECUTORS =
      add("calve.runner.max-executors", COUNT, "20");
  public static final Setting<Integer> FILES_PER_EXECUTOR =
      add("calve.runner.files-per-executor", COUNT, "20000");
  public static final Setting<Integer> GIB_PER_EXECUTOR =
      add("calve.runner.gib-per-executor", COUNT, "100");
  public static final Setting<Duration> START_TIMEOUT =
      add("calve.runner.start-timeout", DURATION, "15m");
  public static final Setting<Duration> RUNNER_TIMEOUT = add("calve.runner.timeout", DURATION, "0");
  public static final Setting<String> SPARK_VERSION = text("calve.runner.spark-version");
  public static final Setting<String> SPARK_HOME = text("calve.runner.spark-home");
  public static final Setting<String> K8S_IMAGE = text("calve.runner.kubernetes.image");
  public static final Setting<String> K8S_NAMESPACE = text("calve.runner.kubernetes.namespace");
  public static final Setting<String> K8S_ACCOUNT = text("calve.runner.kubernetes.service-account");
  public static final Setting<String> K8S_TEMPLATE = text("calve.runner.kubernetes.template");
  public static final Setting<String> EMR_APPLICATION = text("calve.runner.emr.application");
  public static final Setting<String> EMR_ROLE = text("calve.runner.emr.role");
  public static final Setting<String> EMR_LOGS = text("calve.runner.emr.logs");

  // Set by the launchers
  public static final Setting<String> JOB_CLASS_PATH = text("calve.job.classpath");
  public static final Setting<String> JOB_JAR = text("calve.job.jar");
  public static final Setting<String> EXTENSION_JAR = text("calve.extension.jar");
  public static final Setting<String> JOB_JAR_4 = text("calve.job.jar-spark4");
  public static final Setting<String> EXTENSION_JAR_4 = text("calve.extension.jar-spark4");
  public static final Setting<String> SERVICE_JAR = text("calve.service.jar");

  /** The settings above. Those below stay in the service, since some are its secrets. */
  private static final Set<String> FOR_ENGINE = Set.copyOf(BY_KEY.keySet());

  // The service
  public static final Setting<String> CATALOG = text("calve.catalog");
  public static final Setting<String> CATALOG_NAME = add("calve.catalog-name", TEXT, "default");
  public static final Setting<String> POLICY = text("calve.policy");
  public static final Setting<String> HOST = text("calve.host");
  public static final Setting<Integer> PORT = add("calve.port", between(0, 65_535), "8080");
  public static final Setting<String> DATA_DIR = add("calve.data-dir", TEXT, "calve-data");
  public static final Setting<String> DATABASE_URL = text("calve.database.url");
  public static final Setting<String> DATABASE_USER = text("calve.database.user");
  public static final Setting<String> DATABASE_PASSWORD = text("calve.database.password");
  public static final Setting<Duration> RETENTION = add("calve.retention", PERIOD, "90d");
  public static final Setting<LogFormat> LOG_FORMAT =
      add("calve.log-format", choice(LogFormat.class), "text");

  // The service's queue
  public static final Setting<Integer> JOBS_MAX = add("calve.jobs.max", between(1, 256), "4");
  public static final Setting<Duration> JOBS_LONG_AFTER =
      add("calve.jobs.long-after", PERIOD, "5m");
  public static final Setting<Integer> JOBS_ATTEMPTS =
      add("calve.jobs.attempts", between(1, 100), "4");
  public static final Setting<Duration> JOBS_RETRY_DELAY =
      add("calve.jobs.retry-delay", PERIOD, "5s");
  public static final Setting<Duration> LEASE = add("calve.lease", PERIOD, "30s");
  public static final Setting<Integer> CATALOG_RATE =
      add("calve.catalog-calls-per-second", between(1, 1_000_000), "100");
  public static final Setting<Duration> SWEEP_EVERY = add("calve.sweep-every", PERIOD, "10m");
  public static final Setting<Boolean> ASSESS_ENABLED = add("calve.assess.enabled", FLAG, "true");
  public static final Setting<Integer> ASSESS_RATE =
      add("calve.assess.per-minute", between(1, 6_000), "60");
  public static final Setting<Duration> ASSESS_INTERVAL =
      add("calve.assess.interval", DURATION, "1m");
  public static final Setting<Duration> ASSESS_MAX_AGE = add("calve.assess.max-age", PERIOD, "3d");
  public static final Setting<Duration> WATCH_EVENT_INTERVAL =
      add("calve.watch.event-interval", DURATION, "1m");
  public static final Setting<Duration> WATCH_SWEEP_INTERVAL =
      add("calve.watch.sweep-interval", DURATION, "30m");
  public static final Setting<Long> WATCH_FILES_PER_HOUR =
      add("calve.watch.files-per-hour", atLeast(1), "10000000");
  public static final Setting<Integer> PAUSE_AFTER_ALARMS =
      add("calve.pause-after-alarms", between(0, 1_000_000), "3");

  // The service's events
  public static final Setting<String> KAFKA = text("calve.kafka");
  public static final Setting<String> KAFKA_GROUP = text("calve.kafka.group");
  public static final Setting<String> KAFKA_CONFIG = text("calve.kafka-config");
  public static final Setting<String> EVENTS_TOPIC =
      add("calve.topics.events", TEXT, "calve.events");
  public static final Setting<String> STATUS_TOPIC =
      add("calve.topics.status", TEXT, "calve.status");
  public static final Setting<String> DEAD_LETTER_TOPIC =
      add("calve.topics.dead-letters", TEXT, "calve.dead-letters");
  public static final Setting<String> EVENTS_ACCOUNT = text("calve.events.account");
  public static final Setting<String> EVENTS_REGION = text("calve.events.region");
  public static final Setting<String> EVENTS_HIVE_CATALOG =
      add("calve.events.hive-catalog", TEXT, "hive");
  public static final Setting<Boolean> EVENTS_POLL = add("calve.events.poll", FLAG, "false");

  // The service's lineage and notices

  public static final Setting<String> LINEAGE_TOPIC = text("calve.lineage.topic");
  public static final Setting<Duration> LINEAGE_FORGET_AFTER =
      add("calve.lineage.forget-after", PERIOD, "35d");
  public static final Setting<List<String>> LINEAGE_READY_JOBS =
      add("calve.lineage.ready-jobs", LIST, null);
  public static final Setting<List<String>> NOTIFY_MAIL = add("calve.notify.mail", LIST, null);
  public static final Setting<List<String>> NOTIFY_SLACK = add("calve.notify.slack", LIST, null);
  public static final Setting<List<String>> NOTIFY_WEBHOOK =
      add("calve.notify.webhook", LIST, null);
  public static final Setting<Duration> NOTIFY_GATHER = add("calve.notify.gather", PERIOD, "1m");
  public static final Setting<String> SMTP_HOST = text("calve.smtp.host");
  public static final Setting<Integer> SMTP_PORT =
      add("calve.smtp.port", between(1, 65_535), "587");
  public static final Setting<SmtpSecurity> SMTP_SECURITY =
      add("calve.smtp.security", choice(SmtpSecurity.class), "starttls");
  public static final Setting<String> SMTP_USER = text("calve.smtp.user");
  public static final Setting<String> SMTP_PASSWORD = text("calve.smtp.password");
  public static final Setting<String> SMTP_FROM = text("calve.smtp.from");

  // The service's access
  public static final Setting<List<String>> TOKENS = add("calve.tokens", LIST, null);
  public static final Setting<String> TOKENS_FILE = text("calve.tokens-file");
  public static final Setting<List<String>> ALLOWED_ROOTS = add("calve.allowed-roots", LIST, null);
  public static final Setting<String> OIDC_ISSUER = text("calve.oidc.issuer");
  public static final Setting<String> OIDC_CLIENT_ID = add("calve.oidc.client-id", TEXT, "calve");
  public static final Setting<String> OIDC_CLIENT_SECRET = text("calve.oidc.client-secret");
  public static final Setting<String> OIDC_AUDIENCE = text("calve.oidc.audience");
  public static final Setting<String> OIDC_ROLES_CLAIM = text("calve.oidc.roles-claim");
  public static final Setting<String> OIDC_VIEWER_ROLE =
      add("calve.oidc.viewer-role", TEXT, "calve-viewer");
  public static final Setting<String> OIDC_OPERATOR_ROLE =
      add("calve.oidc.operator-role", TEXT, "calve-operator");

  private CalveSettings() {}

  public static List<Setting<?>> all() {
    return List.copyOf(BY_KEY.values());
  }

  /** Whether the key is Spark's, Hadoop's or Iceberg's, or one of calve's that the engine reads. */
  public static boolean forEngine(String key) {
    return !isOwn(key) || FOR_ENGINE.contains(key) || key.startsWith(TARGET_PREFIX);
  }

  /** Throws a usage error for a wrong value, and returns a warning for each unknown key. */
  public static List<String> check(Map<String, String> conf) {
    BY_KEY.values().forEach(setting -> setting.find(conf).ifPresent(valid -> {}));
    List<String> warnings = new ArrayList<>();
    for (String key : new TreeSet<>(conf.keySet())) {
      if (isOwn(key)
          && !BY_KEY.containsKey(key)
          && !key.startsWith(KAFKA_CLIENT_PREFIX)
          && !key.startsWith(TARGET_PREFIX)) {
        warnings.add("There is no setting %s. Did you mean %s?".formatted(key, nearest(key)));
        // On a cluster, an ignored limit costs money.
        if (key.startsWith(RUNNER + ".") && RUNNER.in(conf) != Runner.LOCAL) {
          throw CalveException.usage(warnings.get(warnings.size() - 1));
        }
      }
    }
    return warnings;
  }

  /** The known key that is most like this one. */
  public static String nearest(String key) {
    List<String> known = new ArrayList<>(BY_KEY.keySet());
    if (UserInput.fold(key).matches("[^.]*[.]k.*")) {
      // The name of the client's setting follows a misspelt prefix, or one without "client".
      known.add(KAFKA_CLIENT_PREFIX + key.replaceFirst("(?i)^([^.]*[.]){2}(cl[^.]*[.])?", ""));
    }
    return UserInput.nearest(key, known);
  }

  private static boolean isOwn(String key) {
    return UserInput.fold(key).startsWith("calve.");
  }

  private static Setting<String> text(String key) {
    return add(key, TEXT, null);
  }

  private static <T> Setting<T> add(String key, SettingType<T> type, @Nullable String byDefault) {
    Setting<T> setting = new Setting<>(key, type, byDefault);
    BY_KEY.put(key, setting);
    return setting;
  }
}
