package dev.calve.service.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.calve.core.settings.CalveSettings;
import dev.calve.service.events.KafkaClients;
import dev.calve.service.store.Leases;
import dev.calve.service.store.Outbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Moves the outbox to the status topic. One replica at a time does, which keeps the order. */
public final class StatusPublisher implements AutoCloseable {
  private final Outbox outbox;
  private final Leases leases;
  private final KafkaProducer<byte[], byte[]> producer;
  private final String topic;

  public StatusPublisher(KafkaClients kafka, Outbox outbox, Leases leases) {
    this.outbox = outbox;
    this.leases = leases;
    producer = kafka.producer();
    topic = kafka.topic(CalveSettings.STATUS_TOPIC);
  }

  /** Sends one batch, and says whether there was one. */
  public boolean publish() throws ExecutionException, InterruptedException {
    Optional<Leases.Lease> taken = outbox.empty() ? Optional.empty() : leases.take("outbox");
    if (taken.isEmpty()) {
      return false;
    }
    try (Leases.Lease lease = taken.get()) {
      List<Outbox.Message> messages = outbox.oldest();
      List<Future<RecordMetadata>> sent = new ArrayList<>();
      for (Outbox.Message message : messages) {
        Future<RecordMetadata> delivery =
            producer.send(
                new ProducerRecord<>(
                    topic, message.recordKey().getBytes(UTF_8), message.payload().getBytes(UTF_8)));
        if (delivery.isDone()) {
          // Throws if the send failed at once, so that no later record overtakes this one.
          delivery.get();
        }
        sent.add(delivery);
      }
      for (Future<RecordMetadata> delivery : sent) {
        delivery.get();
      }
      lease.fenced(() -> outbox.remove(messages));
      return true;
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(1));
  }
}
