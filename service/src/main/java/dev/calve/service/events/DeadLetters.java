package dev.calve.service.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.settings.CalveSettings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes on records that could not be understood, unchanged, with the reason in a header. */
final class DeadLetters implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);
  private static final int EXCERPT_BYTES = 64 << 10;
  private static final int MAX_PENDING_BYTES = 1 << 20;

  private final KafkaProducer<byte[], byte[]> producer;
  private final String topic;
  private final Counter refused;
  private final List<Letter> pending = new ArrayList<>();
  private long pendingBytes;

  private record Letter(
      ConsumerRecord<byte[], byte[]> record, String reason, Future<RecordMetadata> sent) {}

  DeadLetters(KafkaClients kafka, MeterRegistry meters) {
    producer = kafka.producer();
    topic = kafka.topic(CalveSettings.DEAD_LETTER_TOPIC);
    refused = meters.counter("calve.dead.letters.refused");
  }

  void send(ConsumerRecord<byte[], byte[]> record, String reason) throws InterruptedException {
    Headers headers = explained(new RecordHeaders(record.headers().toArray()), record, reason);
    pending.add(
        new Letter(
            record,
            reason,
            producer.send(
                new ProducerRecord<>(topic, null, record.key(), record.value(), headers))));
    pendingBytes += record.serializedValueSize();
    if (pendingBytes > MAX_PENDING_BYTES) {
      await();
    }
  }

  /** Waits for the broker. A refused record is only logged, so that later events go on. */
  void await() throws InterruptedException {
    for (Letter letter : pending) {
      try {
        deliver(letter);
      } catch (ExecutionException e) {
        refused.increment();
        LOG.error(
            "The record at {} is unreadable, and {} refused it ({}). {}",
            source(letter.record()),
            topic,
            CalveException.describe(e),
            letter.reason());
      }
    }
    if (!pending.isEmpty()) {
      LOG.warn(
          "{} could not be understood; see {}. {}",
          Units.count(pending.size(), "record"),
          topic,
          pending.get(0).reason());
    }
    pending.clear();
    pendingBytes = 0;
  }

  private void deliver(Letter letter) throws ExecutionException, InterruptedException {
    try {
      letter.sent().get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof RecordTooLargeException)) {
        throw e;
      }
      byte[] value = letter.record().value();
      Headers headers = explained(new RecordHeaders(), letter.record(), letter.reason());
      headers.add("calve.truncated-from", Integer.toString(value.length).getBytes(UTF_8));
      byte[] start = Arrays.copyOf(value, Math.min(value.length, EXCERPT_BYTES));
      producer.send(new ProducerRecord<>(topic, null, null, null, start, headers)).get();
    }
  }

  private static Headers explained(Headers headers, ConsumerRecord<?, ?> record, String reason) {
    return headers
        .add("calve.reason", reason.getBytes(UTF_8))
        .add("calve.source", source(record).getBytes(UTF_8));
  }

  private static String source(ConsumerRecord<?, ?> record) {
    return record.topic() + "/" + record.partition() + "/" + record.offset();
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(1));
  }
}
