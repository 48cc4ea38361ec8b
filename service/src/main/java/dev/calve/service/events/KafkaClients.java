package dev.calve.service.events;

import dev.calve.core.CalveException;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.settings.Setting;
import dev.calve.service.config.ServiceSettings;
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
public final class KafkaClients {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaClients.class);
  private static final int LARGEST_RECORD = 16 << 20;

  private final ServiceSettings settings;
  private final String servers;
  private final Map<String, String> clientSettings;

  public KafkaClients(ServiceSettings settings) {
    this.servers = settings.get(CalveSettings.KAFKA);
    this.settings = settings;
    this.clientSettings = settings.kafkaClient();
  }

  public String topic(Setting<String> setting) {
    return settings.get(setting);
  }

  /** Checks that the broker answers, and creates the topics that are missing if it may. */
  public void prepare() {
    Map<String, Object> config =
        config(Map.of("default.api.timeout.ms", 15_000, "request.timeout.ms", 10_000));
    try (Admin admin = Admin.create(config)) {
      Set<String> existing = admin.listTopics().names().get();
      for (Setting<String> setting :
          List.of(
              CalveSettings.EVENTS_TOPIC,
              CalveSettings.STATUS_TOPIC,
              CalveSettings.DEAD_LETTER_TOPIC)) {
        if (!existing.contains(topic(setting))) {
          create(admin, topic(setting));
        }
      }
      Optional<String> lineage = settings.find(CalveSettings.LINEAGE_TOPIC);
      if (lineage.isPresent() && !existing.contains(lineage.get())) {
        create(admin, lineage.get());
      }
    } catch (ExecutionException | KafkaException e) {
      throw CalveException.unavailable(
          e.getCause() instanceof TimeoutException
              ? "Kafka at %s does not answer. Check the address, and its TLS and SASL settings."
                  .formatted(servers)
              : "Kafka at %s cannot be used: %s".formatted(servers, CalveException.describe(e)),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CalveException.failed("Interrupted while waiting for Kafka.", e);
    }
  }

  private void create(Admin admin, String name) throws InterruptedException {
    String refusal = "";
    // MSK Serverless allows half the size, and other brokers' policies only their own.
    for (int bytes : new int[] {LARGEST_RECORD, LARGEST_RECORD / 2, 0}) {
      try {
        admin
            .createTopics(
                List.of(
                    new NewTopic(name, Optional.empty(), Optional.empty())
                        .configs(
                            bytes == 0
                                ? Map.of()
                                : Map.of("max.message.bytes", Integer.toString(bytes)))))
            .all()
            .get();
        return;
      } catch (ExecutionException e) {
        if (e.getCause() instanceof TopicExistsException) {
          return;
        }
        refusal = CalveException.describe(e);
      }
    }
    LOG.warn("The topic {} is missing: {}", name, refusal);
  }

  String group() {
    return clientSettings.getOrDefault(
        "group.id",
        settings
            .find(CalveSettings.KAFKA_GROUP)
            .orElse("calve-" + settings.engine().catalogName()));
  }

  KafkaConsumer<byte[], byte[]> consumer(String group) {
    Map<String, Object> config =
        config(
            Map.of(
                "auto.offset.reset",
                "earliest",
                "isolation.level",
                "read_committed",
                "session.timeout.ms",
                15_000,
                "fetch.max.bytes",
                8 << 20));
    config.put("group.id", group);
    config.put("enable.auto.commit", false);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** A producer that retries for as long as the broker is down, which keeps records in order. */
  public KafkaProducer<byte[], byte[]> producer() {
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
    config.putAll(clientSettings);
    config.put("bootstrap.servers", servers);
    return config;
  }
}
