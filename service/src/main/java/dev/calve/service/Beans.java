package dev.calve.service;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.calve.core.Json;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.api.Engine;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.publish.OverviewReader;
import dev.calve.service.reconcile.Reconciler;
import dev.calve.service.reconcile.Sweep;
import dev.calve.service.store.AuditLog;
import dev.calve.service.store.RequestStore;
import dev.calve.service.store.RequestSummaries;
import dev.calve.service.store.TableSearch;
import dev.calve.service.store.TaskQueue;
import dev.calve.service.store.WorkLimits;
import dev.calve.service.tasks.RequestSubmitter;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.HttpServerStart;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops the service with Quarkus, and offers its parts and health checks. */
@Singleton
final class Beans {
  private static final Logger LOG = LoggerFactory.getLogger(Beans.class);

  private final Service service = ServiceMain.service();

  @Produces final ServiceSettings settings = service.settings;
  @Produces final Engine engine = service.engine;
  @Produces final Reconciler reconciler = service.reconciler;
  @Produces final RequestSubmitter submitter = service.submitter;
  @Produces final OverviewReader overview = service.overview;
  @Produces final TableSearch search = service.stores.search();
  @Produces final TaskQueue tasks = service.stores.tasks();
  @Produces final RequestStore requests = service.stores.requests();
  @Produces final WorkLimits limits = service.stores.limits();
  @Produces final RequestSummaries summaries = service.stores.summaries();
  @Produces final Sweep sweep = service.sweep;
  @Produces final AuditLog audit = service.stores.audit();

  /** REST answers in the same JSON as the CLI and the status topic. */
  @Produces @Singleton final ObjectMapper mapper = Json.mapper();

  void start(@Observes StartupEvent event) {
    service.startWithSchedule();
  }

  void listening(@ObservesAsync HttpServerStart event) {
    LOG.info(
        "Serving the catalog {} at http://{}:{}/{}",
        settings.engine().catalog(),
        settings.host(),
        event.options().getPort(),
        settings.find(CalveSettings.POLICY).isEmpty()
            ? ". With no policy, tables are only observed."
            : "");
  }

  void stop(@Observes ShutdownEvent event) {
    service.close();
    LOG.info("Stopped.");
  }

  /** Kafka and the catalog do not count: while they are down, work only waits. */
  @Produces
  @Singleton
  @Readiness
  HealthCheck database() {
    return () ->
        HealthCheckResponse.named("database").status(service.stores.database().answers()).build();
  }

  @Produces
  @Singleton
  @Liveness
  HealthCheck threads() {
    return () -> HealthCheckResponse.named("threads").status(service.alive()).build();
  }
}
