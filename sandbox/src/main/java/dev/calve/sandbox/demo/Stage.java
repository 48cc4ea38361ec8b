package dev.calve.sandbox.demo;

import static java.util.Objects.requireNonNull;

import dev.calve.sandbox.kafka.Kafka;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.product.Launcher;
import dev.calve.sandbox.product.Service;
import dev.calve.sandbox.spark.Session;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** The demo's servers, and the folder that holds their files. */
@SuppressWarnings("NullAway.Init") // start sets the fields
final class Stage {
  private final Path folder;
  private Kafka kafka;
  private Metastore metastore;
  private StockSpark spark;
  private Service service;
  private StatusFeed statuses;
  private int published;
  private volatile boolean closing;
  private volatile boolean keep;

  Stage(Path folder) {
    this.folder = folder;
  }

  void start() {
    CompletableFuture<Kafka> starting =
        CompletableFuture.supplyAsync(() -> Kafka.start(folder.resolve("kafka")));
    metastore = Metastore.in(folder.resolve("metastore")).notifications().start();
    spark =
        StockSpark.in(folder.resolve("spark"), metastore)
            .defaults(calve("spark-defaults", "--catalog", metastore.uri()))
            .start();
    kafka = starting.join();
    Folders.write(policy(), resource("policy.yaml"));
    service =
        Service.start(
            folder.resolve("service"),
            Map.of("CALVE_ASSESS_PER_MINUTE", "600"),
            "--catalog",
            metastore.uri(),
            "--kafka",
            kafka.address(),
            "--policy",
            policy().toString());
    service.awaitFirstSweep();
    statuses = new StatusFeed(kafka.read("calve.status"), service);
  }

  /** Runs a calve command, and returns what it printed. */
  String calve(String... arguments) {
    Path log = folder.resolve(arguments[0] + ".log");
    ProcessBuilder command = Launcher.calve(List.of(arguments));
    try (Child child = Child.startPiped("calve " + arguments[0], command, log)) {
      String printed =
          new String(child.process().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (child.process().onExit().join().exitValue() != 0) {
        throw child.failure("failed");
      }
      return printed;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a script of the demo's in Spark. */
  void runScript(String name) {
    try (Session session = spark.session()) {
      Pattern.compile(";\\R")
          .splitAsStream(resource(name).replace("${dir}", folder.resolve("data").toString()))
          .forEach(session::sql);
    }
  }

  /** Sends the metastore's new notifications to Kafka, and returns how many there were. */
  int publishEvents() {
    List<String> events;
    synchronized (this) {
      if (closing) {
        return 0;
      }
      events = metastore.events();
    }
    List<String> fresh = events.subList(published, events.size());
    if (!fresh.isEmpty()) {
      kafka.publish("calve.events", fresh.toArray(String[]::new));
    }
    published = events.size();
    return fresh.size();
  }

  static String resource(String name) {
    try (InputStream in = requireNonNull(Stage.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path folder() {
    return folder;
  }

  Path policy() {
    return folder.resolve("policy.yaml");
  }

  Kafka kafka() {
    return kafka;
  }

  Metastore metastore() {
    return metastore;
  }

  StockSpark spark() {
    return spark;
  }

  Service service() {
    return service;
  }

  StatusFeed statuses() {
    return statuses;
  }

  /** Keeps the logs of a failure. False if the demo is being interrupted. */
  boolean keepFiles() {
    // Ctrl-C reaches the servers too, and one may end before this JVM has seen the signal.
    LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
    keep = !closing;
    return keep;
  }

  /** Kills every process, those that are still starting included. */
  void close() {
    closing = true;
    Child.closeAll();
    if (!keep) {
      // Asking for events writes a file there.
      synchronized (this) {
        Folders.delete(folder);
      }
    }
  }
}
