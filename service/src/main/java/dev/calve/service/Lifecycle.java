package dev.calve.service;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.calve.core.CalveException;
import dev.calve.service.settings.Settings;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.vertx.http.HttpServerStart;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops the service with Quarkus, and runs its scheduled duties. */
@Singleton
public final class Lifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

  private final Service service = Launcher.service();
  private final Set<String> failing = ConcurrentHashMap.newKeySet();
  private volatile boolean stopping;

  @Produces
  @Singleton
  Service service() {
    return service;
  }

  void start(@Observes StartupEvent event) {
    service.start();
  }

  void listening(@ObservesAsync HttpServerStart event) {
    Settings settings = service.settings();
    LOG.info(
        "Serving the catalog {} at http://{}:{}/{}",
        settings.engine().catalog(),
        settings.http().host(),
        event.options().getPort(),
        settings.policy() == null ? ". With no policy, tables are only observed." : "");
  }

  void stop(@Observes ShutdownEvent event) {
    stopping = true;
    service.close();
    LOG.info("Stopped.");
  }

  /** The time of the last sweep is in the database, so that replicas take turns. */
  @Scheduled(every = "1s", concurrentExecution = SKIP)
  void sweep() {
    run("sweep", service.sweep()::runIfDue);
  }

  @Scheduled(every = "1s", concurrentExecution = SKIP)
  void reloadPolicy() {
    run("policy's reload", service::reloadPolicy);
  }

  @Scheduled(every = "5s", concurrentExecution = SKIP)
  void measure() {
    run("measurement", service::measure);
  }

  @Scheduled(every = "60s", concurrentExecution = SKIP)
  void sample() {
    run("fleet's sample", service.stores().fleet()::sample);
  }

  @Scheduled(every = "1h", concurrentExecution = SKIP)
  void expire() {
    run("retention", service::expire);
  }

  /** Reports a failure once, not on every round of an outage. */
  private void run(String duty, Runnable work) {
    try {
      work.run();
      failing.remove(duty);
    } catch (RuntimeException e) {
      if (failing.add(duty) && !stopping) {
        LOG.warn("The {} failed, and keeps trying: {}", duty, CalveException.describe(e));
      }
    }
  }
}
