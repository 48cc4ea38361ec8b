package dev.calve.relay;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringSerializer;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;

/** Copies a queue's messages to a topic, and deletes each once Kafka has it. */
public final class Relay {
  private static final String USAGE =
      "Usage: java -jar calve-relay.jar QUEUE_URL KAFKA_HOST:PORT [TOPIC [PRODUCER_PROPERTIES_FILE]]";

  private Relay() {}

  public static void main(String[] args) throws InterruptedException {
    if (args.length < 2 || args.length > 4) {
      System.err.println(USAGE);
      System.exit(2);
    }
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
    String queue = args[0];
    String topic = args.length > 2 ? args[2] : "calve.events";
    try (SqsClient sqs = SqsClient.create();
        Producer<String, String> kafka =
            new KafkaProducer<>(settings(args), new StringSerializer(), new StringSerializer())) {
      System.err.printf("Relaying %s to %s at %s.%n", queue, topic, args[1]);
      while (true) {
        carry(sqs, queue, kafka, topic);
      }
    } catch (IOException e) {
      fail("Cannot read " + args[3] + " as UTF-8 text (" + e.getClass().getSimpleName() + ").");
    } catch (SdkException e) {
      // AWS's text for a bad signature quotes the session token on later lines.
      fail(
          "Cannot take messages from "
              + queue
              + ": "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    } catch (ExecutionException | KafkaException e) {
      fail(
          "Cannot write to "
              + topic
              + " at "
              + args[1]
              + ": "
              + (e.getCause() == null ? e : e.getCause()).getMessage());
    }
  }

  private static Properties settings(String[] args) throws IOException {
    Properties settings = new Properties();
    if (args.length > 3) {
      settings.load(
          new StringReader(Files.readString(Path.of(args[3])).replaceFirst("^\uFEFF", "")));
    }
    settings.put("bootstrap.servers", args[1]);
    return settings;
  }

  private static void carry(
      SqsClient sqs, String queue, Producer<String, String> kafka, String topic)
      throws ExecutionException, InterruptedException {
    List<Message> messages =
        sqs.receiveMessage(r -> r.queueUrl(queue).maxNumberOfMessages(10).waitTimeSeconds(20))
            .messages();
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    List<DeleteMessageBatchRequestEntry> done = new ArrayList<>();
    for (Message message : messages) {
      sent.add(kafka.send(new ProducerRecord<>(topic, message.body())));
      done.add(
          DeleteMessageBatchRequestEntry.builder()
              .id("m" + done.size())
              .receiptHandle(message.receiptHandle())
              .build());
    }
    for (Future<RecordMetadata> acknowledgement : sent) {
      acknowledgement.get();
    }
    // A message that is not deleted comes again, and calve ignores repeats.
    if (!done.isEmpty()) {
      sqs.deleteMessageBatch(r -> r.queueUrl(queue).entries(done));
    }
  }

  private static void fail(String message) {
    System.err.println(message);
    System.exit(1);
  }
}
