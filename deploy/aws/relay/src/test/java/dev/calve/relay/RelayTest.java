package dev.calve.relay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.calve.sandbox.aws.Moto;
import dev.calve.sandbox.kafka.Kafka;
import dev.calve.sandbox.kafka.TopicReader;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Jvm;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

@Tag("external")
class RelayTest {
  private static final Path HOME = Checkout.root().resolve("deploy/aws");

  private static <B extends AwsClientBuilder<B, C>, C> C client(B builder, Moto moto) {
    return builder
        .endpointOverride(URI.create(moto.endpoint()))
        .region(Region.EU_WEST_1)
        .credentialsProvider(() -> AwsBasicCredentials.create("dummy", "dummy"))
        .build();
  }

  @Test
  void theRulesEventsReachKafkaAndLeaveTheQueue(@TempDir Path folder) throws Exception {
    String pattern =
        new ObjectMapper()
            .readTree(HOME.resolve("events.json").toFile())
            .at("/Resources/CatalogChanges/Properties/EventPattern")
            .toString();
    try (Moto moto = new Moto(folder);
        Kafka kafka = Kafka.start(folder.resolve("kafka"))) {
      SqsClient sqs = client(SqsClient.builder(), moto);
      EventBridgeClient events = client(EventBridgeClient.builder(), moto);
      String queue = sqs.createQueue(r -> r.queueName("calve")).queueUrl();
      events.putRule(r -> r.name("calve").eventPattern(pattern));
      events.putTargets(
          r ->
              r.rule("calve")
                  .targets(t -> t.id("calve").arn("arn:aws:sqs:eu-west-1:123456789012:calve")));
      for (String type :
          List.of(
              "Glue Job State Change",
              "Glue Data Catalog Database State Change",
              "Glue Data Catalog Table State Change")) {
        events.putEvents(
            r ->
                r.entries(
                    e ->
                        e.source("aws.glue")
                            .detailType(type)
                            .detail("{\"databaseName\": \"sales\"}")));
      }
      ProcessBuilder program =
          Jvm.program(
              folder,
              List.of(HOME.resolve("relay/target/calve-relay.jar")),
              List.of(),
              Relay.class.getName(),
              queue,
              kafka.address());
      program
          .environment()
          .putAll(
              Map.of(
                  "AWS_ENDPOINT_URL",
                  moto.endpoint(),
                  "AWS_REGION",
                  "eu-west-1",
                  "AWS_ACCESS_KEY_ID",
                  "dummy",
                  "AWS_SECRET_ACCESS_KEY",
                  "dummy"));

      try (Child relay = Child.start("The relay", program, folder.resolve("relay.log"))) {
        relay.await(
            "emptying the queue",
            () ->
                sqs
                    .getQueueAttributes(
                        r ->
                            r.queueUrl(queue)
                                .attributeNames(
                                    QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                                    QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE))
                    .attributes()
                    .values()
                    .stream()
                    .allMatch("0"::equals));
      }

      try (TopicReader topic = kafka.read("calve.events")) {
        assertThat(topic.all())
            .extracting(record -> record.value())
            .hasSize(2)
            .allMatch(event -> event.contains("Glue Data Catalog") && event.contains("sales"));
      }
    }
  }
}
