package dev.calve.sandbox.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads every partition of a topic from the start, outside any consumer group. */
public final class TopicReader implements AutoCloseable {
  private final KafkaConsumer<String, String> consumer;
  private final String topic;
  private final List<ConsumerRecord<String, String>> seen = new ArrayList<>();

  TopicReader(String address, String topic) {
    this.topic = topic;
    // Making the topic here would keep its owner from making it with its own settings.
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            address,
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false);
    consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
  }

  /** The records that came since the last call. Waits up to half a second for one. */
  public List<ConsumerRecord<String, String>> next() {
    if (consumer.assignment().isEmpty()) {
      consumer.assign(
          consumer.partitionsFor(topic).stream()
              .map(part -> new TopicPartition(topic, part.partition()))
              .toList());
    }
    List<ConsumerRecord<String, String>> fresh = new ArrayList<>();
    if (consumer.assignment().isEmpty()) {
      LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
    } else {
      consumer.poll(Duration.ofMillis(500)).forEach(fresh::add);
    }
    seen.addAll(fresh);
    return fresh;
  }

  /** Every record that the topic holds now. */
  public List<ConsumerRecord<String, String>> all() {
    next();
    consumer
        .endOffsets(consumer.assignment())
        .forEach(
            (partition, end) -> {
              while (consumer.position(partition) < end) {
                next();
              }
            });
    return List.copyOf(seen);
  }

  @Override
  public void close() {
    consumer.close();
  }
}
