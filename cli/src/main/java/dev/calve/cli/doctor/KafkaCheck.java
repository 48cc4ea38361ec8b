package dev.calve.cli.doctor;

import dev.calve.core.CalveException;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.doctor.Check;
import dev.calve.engine.settings.ServiceConf;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.TimeoutException;

/** Asks the brokers for the service's topics. */
final class KafkaCheck {
  private KafkaCheck() {}

  static Check run(String servers, Map<String, String> conf) {
    return Check.run(
        "kafka",
        "Check the address, and the TLS and SASL settings under calve.kafka.client.",
        () -> {
          Map<String, Object> config =
              new HashMap<>(
                  Map.of(
                      "default.api.timeout.ms",
                      10_000,
                      "request.timeout.ms",
                      10_000,
                      "enable.metrics.push",
                      false));
          config.putAll(ServiceConf.kafkaClient(conf));
          config.put("bootstrap.servers", servers);
          try (Admin admin = Admin.create(config)) {
            Set<String> existing = admin.listTopics().names().get();
            String missing =
                Stream.of(
                        CalveSettings.EVENTS_TOPIC,
                        CalveSettings.STATUS_TOPIC,
                        CalveSettings.DEAD_LETTER_TOPIC)
                    .map(topic -> topic.in(conf))
                    .filter(topic -> !existing.contains(topic))
                    .collect(Collectors.joining(", "));
            return servers
                + (missing.isEmpty()
                    ? " has the three topics."
                    : " answers. The service will create " + missing + " if it may.");
          } catch (ExecutionException e) {
            throw e.getCause() instanceof TimeoutException
                ? CalveException.unavailable(servers + " does not answer.", e)
                : e;
          }
        });
  }
}
