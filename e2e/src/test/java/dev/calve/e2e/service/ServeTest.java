package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Json;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.kafka.TopicReader;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.product.Service;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code calve serve} without authentication: how it starts, what it refuses, and how it ends. */
@Tag("external")
class ServeTest {
  @Test
  void eachMistakeAtTheStartIsOneMessage() throws IOException {
    Path policy =
        Folders.write(
            Lake.folder("policy").resolve("p.yaml"), "rules:\n- tables: a.*\n  convrt: never");
    assertRefused(
        2, "line 3: unknown key 'convrt'. Did you mean 'convert'?", "--policy", policy.toString());
    assertRefused(
        1, "Cannot reach the metastore", "--catalog", "thrift://127.0.0.1:" + Ports.free());
    assertRefused(
        1,
        "does not answer",
        "--kafka",
        "127.0.0.1:" + Ports.free(),
        "--conf",
        "calve.kafka.client.default.api.timeout.ms=1000",
        "--conf",
        "calve.kafka.client.request.timeout.ms=1000");
    assertRefused(2, "calve.jobs.max: 'many' is not a number", "--conf", "calve.jobs.max=many");
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(
          1, "Choose another with --port", "--port", Integer.toString(busy.getLocalPort()));
    }
  }

  private static void assertRefused(int status, String message, String... options) {
    List<String> arguments = new ArrayList<>(List.of("serve", "--port", "0"));
    arguments.addAll(List.of(options));
    assertThat(Calve.onLake().run(arguments).expect(status).err().lines())
        .singleElement()
        .asString()
        .contains(message);
  }

  @Test
  void refusesForeignCallsAndHostileRecordsAndDiesWithItsCommand() throws Exception {
    try (Service service =
            Serving.start(
                "serve",
                "rules: []",
                Map.of(),
                "--kafka",
                Lake.kafka().address(),
                "--conf",
                "calve.jobs.maks=8");
        TopicReader letters = Lake.kafka().read("serve.dead-letters")) {
      assertThat(service.child().logged()).containsOnlyOnce("Did you mean calve.jobs.max?");
      assertThat(statusLine(service, "Host: localhost")).contains("200");
      assertThat(statusLine(service, "Host: calve.example.com")).contains("403");
      assertThat(statusLine(service, "Host: localhost\r\nOrigin: https://example.com"))
          .contains("403");

      List<String> records =
          List.of(
              "[".repeat(200_000),
              "x".repeat(9 << 20),
              "[" + "{},".repeat(2_500_000) + "{}]",
              bomb());
      publishLarge(records);
      Lake.kafka()
          .publish(
              "serve.events",
              "{\"eventType\":\"INSERT\",\"catName\":\"other\",\"dbName\":\"a\",\"tableName\":\"b\"}");

      List<ConsumerRecord<String, String>> received = new ArrayList<>();
      eventually()
          .until(() -> received.addAll(letters.next()) && received.size() == records.size());
      List<String> reasons = List.of("100 levels", "8 MiB", "500,000 tokens", "inflates");
      for (int i = 0; i < records.size(); i++) {
        assertThat(received.get(i).value().equals(records.get(i))).as("unchanged").isTrue();
        assertThat(new String(received.get(i).headers().lastHeader("calve.reason").value(), UTF_8))
            .contains(reasons.get(i));
      }
      eventually()
          .untilAsserted(
              () ->
                  assertThat(Service.send(service.request("/q/metrics")).body())
                      .containsPattern("outcome=\"foreign\",?} 1"));

      List<ProcessHandle> children = service.child().process().descendants().toList();
      service.child().kill();
      assertThat(children).isNotEmpty();
      eventually().until(() -> service.child().logged().contains("Stopped."));
    }
  }

  private static String statusLine(Service service, String headers) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(service.url()).getPort())) {
      socket
          .getOutputStream()
          .write(("GET /api/v1/tables HTTP/1.1\r\n" + headers + "\r\n\r\n").getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }

  /** A gigabyte of zeros, as a notification's message. */
  private static String bomb() throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write(new byte[8 << 20]);
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int i = 0; i < 128; i++) {
      member.writeTo(all);
    }
    return Json.text(
        Map.of(
            "eventType",
            "INSERT",
            "message",
            Base64.getEncoder().encodeToString(all.toByteArray())));
  }

  private static void publishLarge(List<String> records) {
    Map<String, Object> config =
        Map.of("bootstrap.servers", Lake.kafka().address(), "max.request.size", 16 << 20);
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      for (String record : records) {
        assertThat(producer.send(new ProducerRecord<>("serve.events", 0, null, record)))
            .succeedsWithin(Duration.ofMinutes(2));
      }
    }
  }
}
