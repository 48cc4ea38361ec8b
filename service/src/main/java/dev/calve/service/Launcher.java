package dev.calve.service;

import static java.util.Objects.requireNonNull;

import dev.calve.core.CalveException;
import dev.calve.core.table.TableName;
import dev.calve.engine.Engine;
import dev.calve.engine.Engines;
import dev.calve.service.access.Tokens;
import dev.calve.service.database.Database;
import dev.calve.service.kafka.Broker;
import dev.calve.service.queue.Retries;
import dev.calve.service.settings.PolicyFile;
import dev.calve.service.settings.Settings;
import dev.calve.service.settings.Source;
import io.micrometer.core.instrument.Metrics;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Checks everything that the service needs before Quarkus starts, so that a mistake is one message
 * and an exit status: 2 for wrong settings, 1 for what cannot be reached.
 */
@QuarkusMain
public final class Launcher {
  private static @Nullable Service service;

  private Launcher() {}

  /**
   * {@code --verbose} shows stack traces. {@code --child} ends the service when its standard input
   * closes, as it does however the parent dies.
   */
  public static void main(String[] args) {
    boolean verbose = List.of(args).contains("--verbose");
    if (List.of(args).contains("--child")) {
      followParent();
    }
    // Until Quarkus has configured them, logs of every level would pile up.
    Logger.getLogger("").setLevel(verbose ? Level.INFO : Level.SEVERE);
    try {
      Settings settings = Settings.read(Source.of(System.getenv(), System.getProperties()));
      QuarkusSettings.of(settings, verbose).forEach(System::setProperty);
      service = open(settings);
    } catch (RuntimeException e) {
      System.err.println("calve: " + CalveException.describe(e));
      if (verbose) {
        e.printStackTrace(System.err);
      }
      Runtime.getRuntime().halt(Retries.is(e, CalveException.Kind.USAGE) ? 2 : 1);
    }
    Quarkus.run(args);
  }

  static Service service() {
    return requireNonNull(service, "The service starts through Launcher.main.");
  }

  private static Service open(Settings settings) {
    PolicyFile policy = new PolicyFile(settings.policy());
    Tokens.parse(settings.access().tokens());
    checkPort(settings.http());
    Engine engine = Engines.open(settings.engine());
    checkCatalog(engine);
    if (settings.kafka() != null) {
      new Broker(settings.kafka()).prepare();
    }
    try {
      Files.createDirectories(settings.engine().workDir());
    } catch (IOException e) {
      throw CalveException.failed(
          "The data folder %s cannot be written: %s".formatted(settings.store().dataDir(), e), e);
    }
    Stores stores = Stores.on(Database.open(settings.store()), settings, Clock.systemUTC());
    return new Service(settings, policy, engine, stores, Metrics.globalRegistry);
  }

  private static void checkPort(Settings.Http http) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(http.host(), http.port()));
    } catch (IOException e) {
      throw CalveException.failed(
          "Cannot listen on %s port %d: %s. Choose another with --port."
              .formatted(http.host(), http.port(), e.getMessage()),
          e);
    }
  }

  private static void checkCatalog(Engine engine) {
    try {
      engine.describe(new TableName("default", "calve_probe"));
    } catch (CalveException e) {
      // A catalog that refuses this one name has answered all the same.
      if (e.kind() == CalveException.Kind.UNAVAILABLE || e.kind() == CalveException.Kind.USAGE) {
        throw e;
      }
    }
  }

  private static void followParent() {
    Thread watcher =
        new Thread(
            () -> {
              try {
                System.in.transferTo(OutputStream.nullOutputStream());
              } catch (IOException e) {
                // A broken pipe means the same as a closed one.
              }
              System.exit(0);
            },
            "parent watcher");
    watcher.setDaemon(true);
    watcher.start();
  }
}
