package dev.calve.sandbox.kafka;

import static java.util.Objects.requireNonNull;

import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Container;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Jvm;
import dev.calve.sandbox.process.Ports;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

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

  private static final String READY = "Kafka Server started";

  private final Path folder;
  private final int port = Ports.free();
  private final @Nullable Container container;
  private @Nullable Child child;
  private int starts;

  private Kafka(Path folder, String more) {
    this.folder = Folders.create(folder);
    container =
        more.isEmpty() && Container.wanted()
            ? new Container("apache/kafka:4.1.2", port, 9092, variables(), List.of())
            : null;
    if (container != null) {
      awaitStart(container);
      return;
    }
    Folders.write(
        folder.resolve("server.properties"), (SETTINGS + more).formatted(port, Ports.free()));
    child = launch(this.folder);
  }

  /** Starts a broker with its data and log in a folder, and waits until it is ready. */
  public static Kafka start(Path folder) {
    return new Kafka(folder, "");
  }

  /** One with a second listener, which needs TLS and the user calve with the password secret. */
  public static Kafka secured(Path folder, int port, Path keyAndCertificate) {
    return new Kafka(
        folder,
        """
        listeners=PLAINTEXT://127.0.0.1:%%1$d,CONTROLLER://127.0.0.1:%%2$d,SASL_SSL://127.0.0.1:%d
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
        sasl.enabled.mechanisms=PLAIN
        listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_calve="secret";
        ssl.keystore.type=PEM
        ssl.keystore.location=%s
        create.topic.policy.class.name=dev.calve.sandbox.servers.kafka.ServerlessLimits
        """
            .formatted(port, keyAndCertificate));
  }

  /** The image makes a setting of each variable. The broker reaches itself on a port of its own. */
  private Map<String, String> variables() {
    Map<String, String> settings = new HashMap<>();
    SETTINGS
        .formatted(9092, 9093)
        .lines()
        .map(line -> line.split("=", 2))
        .forEach(pair -> settings.put(pair[0], pair[1]));
    settings.remove("log.dirs");
    settings.put("listeners", "PLAINTEXT://:9092,CONTROLLER://:9093,OWN://:9094");
    settings.put("advertised.listeners", "PLAINTEXT://" + address() + ",OWN://127.0.0.1:9094");
    settings.put(
        "listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,OWN:PLAINTEXT");
    settings.put("inter.broker.listener.name", "OWN");
    return settings.entrySet().stream()
        .collect(
            Collectors.toMap(
                setting -> "KAFKA_" + setting.getKey().replace('.', '_').toUpperCase(Locale.ROOT),
                Map.Entry::getValue));
  }

  private void awaitStart(Container broker) {
    int wanted = ++starts;
    broker.await(
        "it was ready",
        () -> broker.logged().lines().filter(line -> line.contains(READY)).count() >= wanted);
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
    child.await("it was ready", () -> child.logged().contains(READY));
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

  /** Stops it, and keeps its data. */
  public void stop() {
    if (container != null) {
      container.stop();
    } else {
      requireNonNull(child).close();
    }
  }

  /** Starts it again, after {@link #stop} or not, on the same port and with the same data. */
  public void restart() {
    stop();
    if (container != null) {
      container.restart();
      awaitStart(container);
    } else {
      child = launch(folder);
    }
  }

  @Override
  public void close() {
    if (container != null) {
      container.close();
    } else {
      stop();
    }
  }
}
