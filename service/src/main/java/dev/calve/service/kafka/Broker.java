package dev.calve.service.kafka;

import dev.calve.core.CalveException;
import dev.calve.service.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes Kafka's clients. The operator's client settings override all but those for delivery. */
public final class Broker {
  private static final Logger LOG = LoggerFactory.getLogger(Broker.class);
  private static final int LARGEST_RECORD = 16 << 20;

  private final Settings.Kafka settings;

  public Broker(Settings.Kafka settings) {
    this.settings = settings;
  }

  Settings.Kafka settings() {
    return settings;
  }

  /** Checks that the broker answers, and creates the topics that are missing if it may. */
  public void prepare() {
    Map<String, Object> config =
        config(Map.of("default.api.timeout.ms", 15_000, "request.timeout.ms", 10_000));
    try (Admin admin = Admin.create(config)) {
      Set<String> existing = admin.listTopics().names().get();
      for (String name : List.of(settings.events(), settings.status(), settings.deadLetters())) {
        if (!existing.contains(name)) {
          create(admin, name);
        }
      }
    } catch (ExecutionException | KafkaException e) {
      throw CalveException.unavailable(
          e.getCause() instanceof TimeoutException
              ? "Kafka at %s does not answer. Check the address, and its TLS and SASL settings."
                  .formatted(settings.servers())
              : "Kafka at %s cannot be used: %s"
                  .formatted(settings.servers(), CalveException.describe(e)),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CalveException.failed("Interrupted while waiting for Kafka.", e);
    }
  }

  private void create(Admin admin, String name) throws InterruptedException {
    NewTopic topic =
        new NewTopic(name, Optional.empty(), Optional.empty())
            .configs(Map.of("max.message.bytes", Integer.toString(LARGEST_RECORD)));
    try {
      admin.createTopics(List.of(topic)).all().get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        LOG.warn("The topic {} is missing: {}", name, CalveException.describe(e));
      }
    }
  }

  KafkaConsumer<byte[], byte[]> consumer() {
    Map<String, Object> config =
        config(
            Map.of(
                "group.id",
                settings.group(),
                "auto.offset.reset",
                "earliest",
                "isolation.level",
                "read_committed",
                "session.timeout.ms",
                15_000,
                "fetch.max.bytes",
                8 << 20));
    config.put("enable.auto.commit", false);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** A producer that keeps a record's place in line for as long as the broker is away. */
  KafkaProducer<byte[], byte[]> producer() {
    Map<String, Object> config =
        config(
            Map.of(
                "max.request.size",
                LARGEST_RECORD,
                "buffer.memory",
                20 << 20,
                "max.block.ms",
                10_000));
    config.putAll(
        Map.of(
            "acks", "all", "enable.idempotence", true, "delivery.timeout.ms", Integer.MAX_VALUE));
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private Map<String, Object> config(Map<String, Object> defaults) {
    Map<String, Object> config = new HashMap<>(defaults);
    config.put("enable.metrics.push", false);
    // After an outage, carry on with the same cluster rather than start over.
    config.put("metadata.recovery.strategy", "none");
    config.putAll(settings.client());
    config.put("bootstrap.servers", settings.servers());
    return config;
  }
}
