package dev.calve.sandbox.metastore;

import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Jvm;
import dev.calve.sandbox.process.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A Hive Metastore on Derby and loopback, with its lock tables. */
public final class Metastore implements AutoCloseable {
  /** The releases that can be started. */
  public enum Version {
    V2_3_10("metastore2"),
    V3_1_3("metastore3"),
    V4_0_1("metastore4");

    private final String module;

    Version(String module) {
      this.module = module;
    }
  }

  /** What to start. */
  public static final class Builder {
    private final Path folder;
    private final Map<String, String> settings = new TreeMap<>();
    private final List<Path> classPath = new ArrayList<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private Version version = Version.V2_3_10;

    private Builder(Path folder) {
      this.folder = Folders.create(folder);
    }

    public Builder version(Version version) {
      this.version = version;
      return this;
    }

    /** A property of {@code hive-site.xml}. */
    public Builder set(String name, String value) {
      settings.put(name, value);
      return this;
    }

    /** Jars or class folders to put after the server's own, such as a listener's. */
    public Builder classPath(List<Path> entries) {
      classPath.addAll(entries);
      return this;
    }

    public Builder jvmOption(String option) {
      jvmOptions.add(option);
      return this;
    }

    /** Lets a column take any other type, as many old warehouses do. */
    public Builder allowIncompatibleColumnChanges() {
      return set("hive.metastore.disallow.incompatible.col.type.changes", "false");
    }

    /** Records each change with Hive's {@code DbNotificationListener}. Only 2.3 has it here. */
    public Builder notifications() {
      return set(
          "hive.metastore.transactional.event.listeners",
          "org.apache.hive.hcatalog.listener.DbNotificationListener");
    }

    /** Takes a new table's creation time from its {@code sandbox.createTime}. Only in 2.3. */
    public Builder backdating() {
      return set(
          "hive.metastore.rawstore.impl", "dev.calve.sandbox.servers.metastore2.BackdatingStore");
    }

    /** Starts it, and waits until it answers. */
    public Metastore start() {
      return new Metastore(this);
    }
  }

  private final Path folder;
  private final Version version;
  private final List<Path> classPath = new ArrayList<>();
  private final List<String> jvmOptions;
  private final int port = Ports.free();
  private Child child;

  private Metastore(Builder builder) {
    folder = builder.folder;
    version = builder.version;
    jvmOptions = List.copyOf(builder.jvmOptions);
    Map<String, String> settings = HiveSite.defaults(version, folder);
    settings.putAll(builder.settings);
    Folders.write(folder.resolve("conf/hive-site.xml"), HiveSite.xml(settings));
    classPath.add(folder.resolve("conf"));
    classPath.addAll(Checkout.serverClassPath(version.module));
    classPath.addAll(builder.classPath);
    child = launch();
  }

  /** A metastore whose database, warehouse and log lie in a folder; 2.3.10 unless told. */
  public static Builder in(Path folder) {
    return new Builder(folder);
  }

  private Child launch() {
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Xmx1g",
                "--add-opens=java.base/java.net=ALL-UNNAMED",
                "-Dderby.system.durability=test",
                "-Dsandbox.fresh=" + Files.notExists(folder.resolve("db"))));
    options.addAll(jvmOptions);
    String main = "dev.calve.sandbox.servers." + version.module + ".Main";
    Child started =
        Child.start(
            "The metastore",
            Jvm.program(folder, classPath, options, main, String.valueOf(port)),
            folder.resolve("metastore.log"));
    started.awaitPort(port);
    return started;
  }

  /** {@code thrift://127.0.0.1:PORT}. */
  public String uri() {
    return "thrift://127.0.0.1:" + port;
  }

  public int port() {
    return port;
  }

  /** Where managed tables lie. */
  public Path warehouse() {
    return folder.resolve("warehouse");
  }

  /**
   * What {@link Builder#notifications} has recorded, oldest first: each {@code NotificationEvent}
   * as JSON. Every change that was made before this call is among them.
   */
  public synchronized List<String> events() {
    Path wanted = Folders.write(folder.resolve("events.wanted"), "");
    child.await("it exported its notifications", () -> Files.notExists(wanted));
    try {
      return Files.readAllLines(folder.resolve("events.jsonl"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts it again, after {@link #close} or not, on the same port and with the same tables. */
  public void restart() {
    child.close();
    child = launch();
  }

  @Override
  public void close() {
    child.close();
  }
}
