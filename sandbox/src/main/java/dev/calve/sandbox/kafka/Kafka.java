package dev.calve.sandbox.kafka;

import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Jvm;
import dev.calve.sandbox.process.Ports;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A one-node Kafka cluster on loopback. It makes topics on first use. */
public final class Kafka implements AutoCloseable {
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=1
      controller.quorum.voters=1@127.0.0.1:%2$d
      listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
      controller.listener.names=CONTROLLER
      log.dirs=data
      log.cleaner.dedupe.buffer.size=2097152
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      group.initial.rebalance.delay.ms=0
      initial.broker.registration.timeout.ms=600000
      """;

  private final Path folder;
  private final int port = Ports.free();
  private Child child;

  private Kafka(Path folder) {
    this.folder = Folders.create(folder);
    Folders.write(folder.resolve("server.properties"), SETTINGS.formatted(port, Ports.free()));
    child = launch(this.folder);
  }

  /** Starts a broker with its data and log in a folder, and waits until it is ready. */
  public static Kafka start(Path folder) {
    return new Kafka(folder);
  }

  private static Child launch(Path folder) {
    Path log = folder.resolve("kafka.log");
    Folders.write(log, "");
    ProcessBuilder program =
        Jvm.program(
            folder,
            Checkout.serverClassPath("kafka"),
            List.of("-Xmx512m"),
            "dev.calve.sandbox.servers.kafka.Main",
            "server.properties");
    Child child = Child.start("Kafka", program, log);
    child.await("it was ready", () -> child.logged().contains("Kafka Server started"));
    return child;
  }

  /** {@code HOST:PORT}. */
  public String address() {
    return "127.0.0.1:" + port;
  }

  /** Sends records without keys, in order, and waits until the broker has them. */
  public void publish(String topic, String... values) {
    Map<String, Object> settings = Map.of("bootstrap.servers", address(), "max.block.ms", 300_000);
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (String value : values) {
        producer.send(new ProducerRecord<>(topic, value.getBytes(StandardCharsets.UTF_8))).get();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException("Kafka did not take a record for " + topic, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Reads a topic from its start. */
  public TopicReader read(String topic) {
    return new TopicReader(address(), topic);
  }

  /** Starts it again, after {@link #close} or not, on the same port and with the same data. */
  public void restart() {
    child.close();
    child = launch(folder);
  }

  @Override
  public void close() {
    child.close();
  }
}
