package dev.calve.sandbox.spark;

import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A warm Spark with Hive support, in UTC. Safe for use by many threads. */
public final class StockSpark implements AutoCloseable {
  private static final List<String> OPENED =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.io",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.security.action",
          "sun.util.calendar");

  private static final String DEFAULTS =
      """
      spark.master=local[2]
      spark.app.name=stock
      spark.testing=true
      spark.ui.enabled=false
      spark.driver.host=127.0.0.1
      spark.driver.bindAddress=127.0.0.1
      spark.executor.heartbeatInterval=60s
      spark.network.timeout=1200s
      spark.sql.shuffle.partitions=2
      spark.sql.session.timeZone=UTC
      spark.sql.datetime.java8API.enabled=true
      spark.hadoop.hive.exec.dynamic.partition.mode=nonstrict
      """;

  /** What to start. */
  public static final class Builder {
    private final Path folder;
    private final List<String> jvmOptions = new ArrayList<>();
    private final Map<String, String> settings = new TreeMap<>();
    private final List<Path> classPath = new ArrayList<>();
    private boolean iceberg = true;
    private String server = "spark";

    private Builder(Path folder, Metastore metastore) {
      this.folder = Folders.create(folder);
      set("spark.hadoop.hive.metastore.uris", metastore.uri());
      set("spark.sql.warehouse.dir", "file:" + metastore.warehouse());
      set("spark.local.dir", this.folder.resolve("scratch").toString());
      set("spark.hadoop.hive.exec.scratchdir", this.folder.resolve("hive-scratch").toString());
    }

    /** An old client: Iceberg is not even on its class path. */
    public Builder withoutIceberg() {
      iceberg = false;
      return this;
    }

    /** Spark 4.1 in place of 3.5. */
    public Builder spark4() {
      server = "spark4";
      return this;
    }

    /** A Spark setting. */
    public Builder set(String name, String value) {
      settings.put(name, value);
      return this;
    }

    /** The lines of a {@code spark-defaults.conf}, whose jars go on the class path. */
    public Builder defaults(String lines) {
      lines.lines().map(line -> line.split(" ", 2)).forEach(setting -> set(setting[0], setting[1]));
      Optional.ofNullable(settings.remove("spark.jars"))
          .ifPresent(jar -> classPath.add(Path.of(jar)));
      return this;
    }

    /** More jars or class folders, such as a file system's or a SerDe's. */
    public Builder classPath(List<Path> entries) {
      classPath.addAll(entries);
      return this;
    }

    /** JVM options that override the sandbox's, which favour a quick start. */
    public Builder jvmOptions(List<String> options) {
      jvmOptions.addAll(options);
      return this;
    }

    /** Returns at once; the first statement waits for Spark. */
    public StockSpark start() {
      return new StockSpark(this);
    }
  }

  private static final String CATALOG = "spark.sql.catalog.spark_catalog";

  private final Channel channel;

  /** Whether a session needs to be given Iceberg's catalog. */
  private final boolean needsCatalog;

  private StockSpark(Builder builder) {
    needsCatalog = builder.iceberg && !builder.settings.containsKey(CATALOG);
    List<String> options =
        new ArrayList<>(
            List.of("-Xmx2g", "-Djava.io.tmpdir=" + Folders.create(builder.folder.resolve("tmp"))));
    OPENED.forEach(name -> options.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    DEFAULTS.lines().forEach(setting -> options.add("-D" + setting));
    List<Path> classPath = Checkout.serverClassPath(builder.server);
    if (builder.iceberg) {
      options.add(
          "-Dspark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
      options.add("-Dspark.sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog");
      for (String catalog : List.of("ice", "spark_catalog")) {
        options.add("-Dspark.sql.catalog." + catalog + ".type=hive");
        options.add("-Dspark.sql.catalog." + catalog + ".cache-enabled=false");
      }
    } else {
      classPath.removeIf(entry -> entry.getFileName().toString().startsWith("iceberg-"));
    }
    classPath.addAll(builder.classPath);
    options.addAll(builder.jvmOptions);
    builder.settings.forEach((name, value) -> options.add("-D" + name + "=" + value));
    ProcessBuilder program =
        Jvm.program(builder.folder, classPath, options, "dev.calve.sandbox.servers.spark.Main");
    program.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    channel = new Channel(Child.startPiped("Spark", program, builder.folder.resolve("spark.log")));
  }

  /** A Spark on a metastore, with its log and scratch files in a folder. */
  public static Builder in(Path folder, Metastore metastore) {
    return new Builder(folder, metastore);
  }

  /**
   * A fresh session that reads Hive tables and, if Spark has Iceberg, Iceberg tables by the same
   * names.
   */
  public Session session() {
    Session session = hiveSession();
    if (needsCatalog) {
      session.set(CATALOG, "org.apache.iceberg.spark.SparkSessionCatalog");
    }
    return session;
  }

  /**
   * A fresh session on Spark's built-in catalog. Iceberg, if present, is only the catalog {@code
   * ice}.
   */
  public Session hiveSession() {
    return new Session(channel);
  }

  /** Runs statements in a fresh {@link #session}, and returns the rows of the last. */
  public Rows sql(String first, String... more) {
    try (Session session = session()) {
      Rows rows = session.sql(first);
      for (String statement : more) {
        rows = session.sql(statement);
      }
      return rows;
    }
  }

  @Override
  public void close() {
    channel.close();
  }
}
