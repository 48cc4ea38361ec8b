package dev.calve.service.operations;

import dev.calve.service.Service;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** Ready while the database answers. Kafka and the catalog may be away: work then waits. */
@Singleton
public final class Health {
  @Produces
  @Singleton
  @Readiness
  HealthCheck database(Service service) {
    return () ->
        HealthCheckResponse.named("database").status(service.stores().database().answers()).build();
  }

  @Produces
  @Singleton
  @Liveness
  HealthCheck threads(Service service) {
    return () -> HealthCheckResponse.named("threads").status(service.alive()).build();
  }
}
