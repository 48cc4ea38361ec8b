package dev.calve.service.kafka;

import dev.calve.service.events.Intake;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Reads the events topic. Offsets are committed only after the hints and dead letters are safe. */
public final class EventConsumer implements AutoCloseable {
  private static final Duration GATHER = Duration.ofMillis(250);
  private static final int MOST_TABLES = 10_000;

  private final Broker broker;
  private final Intake intake;
  private final DeadLetters deadLetters;
  private final AtomicLong lag = new AtomicLong();
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  public EventConsumer(Broker broker, Intake intake, MeterRegistry meters) {
    this.broker = broker;
    this.intake = intake;
    this.deadLetters = new DeadLetters(broker, meters);
    meters.gauge("calve.events.lag", lag);
  }

  /** Takes in what arrives within a moment. */
  public boolean consume() throws InterruptedException {
    // What could not be stored last time comes first, so that hints do not pile up in memory.
    intake.store();
    if (consumer == null) {
      consumer = broker.consumer();
      consumer.subscribe(List.of(broker.settings().events()));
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
      ConsumerRecords<byte[], byte[]> records = consumer.poll(GATHER);
      count += records.count();
      for (ConsumerRecord<byte[], byte[]> record : records) {
        Optional<String> problem = intake.add(record.value());
        if (problem.isPresent()) {
          deadLetters.send(record, problem.get());
        }
      }
    } while (System.nanoTime() - deadline < 0 && intake.pending() < MOST_TABLES);
    if (count > 0) {
      intake.store();
      deadLetters.await();
      consumer.commitSync();
    }
    lag.set(consumer.assignment().stream().mapToLong(p -> consumer.currentLag(p).orElse(0)).sum());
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
