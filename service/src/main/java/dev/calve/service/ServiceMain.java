package dev.calve.service;

import static java.util.Objects.requireNonNull;

import dev.calve.core.CalveException;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.Engines;
import dev.calve.engine.api.Engine;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.events.KafkaClients;
import dev.calve.service.reconcile.CatalogProbe;
import dev.calve.service.security.Tokens;
import dev.calve.service.store.Database;
import dev.calve.service.store.Stores;
import io.micrometer.core.instrument.Metrics;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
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
public final class ServiceMain {
  private static @Nullable Service service;

  private ServiceMain() {}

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
      ServiceSettings settings =
          new ServiceSettings(
              System.getenv(),
              System.getProperties(),
              warning -> System.err.println("calve: warning: " + warning));
      QuarkusSettings.of(settings, verbose).forEach(System::setProperty);
      service = open(settings);
    } catch (RuntimeException e) {
      System.err.println("calve: " + CalveException.describe(e));
      if (verbose) {
        e.printStackTrace(System.err);
      }
      boolean usage =
          e instanceof CalveException known && known.kind() == CalveException.Kind.USAGE;
      Runtime.getRuntime().halt(usage ? 2 : 1);
    }
    Quarkus.run(args);
  }

  static Service service() {
    return requireNonNull(service, "The service starts through ServiceMain.main.");
  }

  private static Service open(ServiceSettings settings) {
    PolicyFile policy =
        new PolicyFile(settings.find(CalveSettings.POLICY).map(Path::of).orElse(null));
    Tokens.parse(settings.tokens());
    checkPort(settings.host(), settings.get(CalveSettings.PORT));
    Engine engine = Engines.open(settings.engine());
    CatalogProbe.require(engine);
    if (settings.find(CalveSettings.KAFKA).isPresent()) {
      new KafkaClients(settings).prepare();
    }
    try {
      Files.createDirectories(settings.engine().workDir());
    } catch (IOException e) {
      throw CalveException.failed(
          "The data folder %s cannot be written: %s".formatted(settings.dataDir(), e), e);
    }
    Stores stores = Stores.on(Database.open(settings), settings, Clock.systemUTC());
    return new Service(settings, policy, engine, stores, Metrics.globalRegistry);
  }

  private static void checkPort(String host, int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(host, port));
    } catch (IOException e) {
      throw CalveException.failed(
          "Cannot listen on %s port %d: %s. Choose another with --port."
              .formatted(host, port, e.getMessage()),
          e);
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
