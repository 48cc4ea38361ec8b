package dev.calve.service.events;

import dev.calve.core.settings.CalveSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Reads one topic. Offsets are committed only after the batch and the dead letters are safe. */
public final class EventConsumer implements AutoCloseable {
  private static final Duration GATHER = Duration.ofMillis(250);
  private static final Duration LULL = Duration.ofMillis(10);
  private static final int MAX_TABLES = 10_000;

  private final KafkaClients kafka;
  private final String topic;
  private final String group;
  private final RecordBatch batch;
  private final DeadLetters deadLetters;
  private final AtomicLong lag = new AtomicLong();
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  private EventConsumer(
      KafkaClients kafka, String topic, String group, RecordBatch batch, MeterRegistry meters) {
    this.kafka = kafka;
    this.topic = topic;
    this.group = group;
    this.batch = batch;
    this.deadLetters = new DeadLetters(kafka, meters);
  }

  public static EventConsumer ofCatalog(
      KafkaClients kafka, EventBatch batch, MeterRegistry meters) {
    EventConsumer consumer =
        new EventConsumer(
            kafka, kafka.topic(CalveSettings.EVENTS_TOPIC), kafka.group(), batch, meters);
    meters.gauge("calve.events.lag", consumer.lag);
    return consumer;
  }

  /** In a group of its own, so that neither consumer's trouble stops the other. */
  public static EventConsumer ofLineage(
      KafkaClients kafka, LineageBatch batch, MeterRegistry meters) {
    EventConsumer consumer =
        new EventConsumer(
            kafka,
            kafka.topic(CalveSettings.LINEAGE_TOPIC),
            kafka.group() + "-lineage",
            batch,
            meters);
    meters.gauge("calve.lineage.lag", consumer.lag);
    return consumer;
  }

  /** Reads and stores the records that arrive within 250 ms, or before a lull. */
  public boolean consume() throws InterruptedException {
    // What could not be stored last time comes first, so that hints do not pile up in memory.
    batch.store();
    if (consumer == null) {
      consumer = kafka.consumer(group);
      consumer.subscribe(List.of(topic));
    }
    try {
      consume(consumer);
    } catch (KafkaException e) {
      // A new consumer starts from the last committed offsets.
      disconnect();
      throw e;
    }
    return true;
  }

  private void consume(KafkaConsumer<byte[], byte[]> consumer) throws InterruptedException {
    long deadline = System.nanoTime() + GATHER.toNanos();
    int count = 0;
    do {
      ConsumerRecords<byte[], byte[]> records = consumer.poll(count == 0 ? GATHER : LULL);
      if (records.isEmpty()) {
        break;
      }
      count += records.count();
      for (ConsumerRecord<byte[], byte[]> record : records) {
        Optional<String> problem = batch.add(record.value());
        if (problem.isPresent()) {
          deadLetters.send(record, problem.get());
        }
      }
    } while (System.nanoTime() - deadline < 0 && batch.pending() < MAX_TABLES);
    if (count > 0) {
      batch.store();
      deadLetters.await();
      consumer.commitSync();
    }
    List<OptionalLong> lags = consumer.assignment().stream().map(consumer::currentLag).toList();
    lag.set(lags.stream().mapToLong(known -> known.orElse(0)).sum());
    if (!lags.isEmpty() && lags.stream().allMatch(OptionalLong.of(0)::equals)) {
      batch.caughtUp();
    }
  }

  private void disconnect() {
    KafkaConsumer<byte[], byte[]> old = consumer;
    consumer = null;
    if (old != null) {
      old.close(CloseOptions.timeout(Duration.ofSeconds(2)));
    }
  }

  @Override
  public void close() {
    deadLetters.close();
    disconnect();
  }
}
