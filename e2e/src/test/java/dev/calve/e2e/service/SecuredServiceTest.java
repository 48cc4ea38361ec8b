package dev.calve.e2e.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.kafka.Kafka;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.product.Service;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Cookie;

/**
 * One service as it is run in earnest: Kafka with SASL and TLS, OIDC behind nginx, and Prometheus.
 */
@Tag("external")
@Tag("slow")
class SecuredServiceTest {
  private static final int BROKER = Ports.free();
  private static final int PROXY = Ports.free();
  private static final Path MONITORING = Checkout.root().resolve("deploy/monitoring");

  private static Certificate tls;
  private static Kafka kafka;
  private static FakeProvider provider;
  private static Database database;
  private static Service service;

  @BeforeAll
  static void start() throws Exception {
    tls = Certificate.make();
    kafka = Kafka.secured(Lake.folder("secured-kafka"), BROKER, tls.withKey());
    provider = new FakeProvider();
    provider.registered = "https://127.0.0.1:" + PROXY + "/sign-in";
    provider.likeKeycloak = true;
    database = Lake.database("secured");
    service =
        Serving.start(
            "secured",
            Serving.convertAll(database),
            Map.of(
                "CALVE_KAFKA",
                "127.0.0.1:" + BROKER,
                "CALVE_KAFKA_CONFIG",
                client(
                    "PLAIN",
                    "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"calve\" password=\"secret\";",
                    ""),
                "CALVE_HOST",
                "127.0.0.1",
                "CALVE_SWEEP_EVERY",
                "1d",
                "CALVE_OIDC_ISSUER",
                provider.url(),
                "CALVE_OIDC_AUDIENCE",
                "calve-api",
                "CALVE_OIDC_CLIENT_SECRET",
                "a-client-secret-of-32-characters"));
  }

  @AfterAll
  static void stop() {
    service.close();
    provider.close();
    kafka.close();
  }

  private static String client(String mechanism, String login, String more) {
    return Folders.write(
            Lake.folder("client").resolve("client.properties"),
            """
        security.protocol=SASL_SSL
        ssl.truststore.type=PEM
        ssl.truststore.location=%s
        sasl.mechanism=%s
        sasl.jaas.config=%s
        %s
        """
                .formatted(tls.certificate(), mechanism, login, more))
        .toString();
  }

  private static HttpResponse<String> get(String audience, String route) {
    return Service.send(
        service
            .request(route)
            .header("Authorization", "Bearer " + provider.token(audience, "calve-viewer", 600)));
  }

  private static void convert(String name) {
    String table = Serving.table(database, name);
    kafka.publish("secured.events", Serving.event("CREATE_TABLE", database.name(), name));
    Serving.eventually()
        .until(
            () ->
                get("calve-api", "/api/v1/tables/" + table)
                    .body()
                    .contains("\"phase\":\"converted\""));
  }

  @Test
  void eventsAndStatusesPassSaslTlsAndALimitOnMessages() throws Exception {
    convert("auto_event");

    try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.address()))) {
      ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "secured.status");
      assertThat(
              admin
                  .describeConfigs(List.of(topic))
                  .all()
                  .get()
                  .get(topic)
                  .get("max.message.bytes")
                  .value())
          .isEqualTo("8388608");
      TopicPartition statuses = new TopicPartition("secured.status", 0);
      Serving.eventually()
          .until(
              () ->
                  admin
                          .listOffsets(Map.of(statuses, OffsetSpec.latest()))
                          .partitionResult(statuses)
                          .get()
                          .offset()
                      > 0);
    }
  }

  /**
   * No broker here speaks MSK's mechanism, so the measure is that the client comes as far as
   * offering it.
   */
  @ParameterizedTest
  @ValueSource(strings = {"doctor", "serve"})
  void theClientsHaveMsksSignIn(String command) {
    String file =
        client(
            "AWS_MSK_IAM",
            "software.amazon.msk.auth.iam.IAMLoginModule required;",
            "sasl.client.callback.handler.class=software.amazon.msk.auth.iam.IAMClientCallbackHandler");

    Calve.Result result =
        Calve.onLake()
            .with("CALVE_PORT", String.valueOf(Ports.free()))
            .with("AWS_ACCESS_KEY_ID", "dummy")
            .with("AWS_SECRET_ACCESS_KEY", "dummy")
            .with("AWS_REGION", "eu-west-1")
            .with("AWS_ENDPOINT_URL", "http://127.0.0.1:" + Ports.free())
            .run(
                command,
                "--kafka",
                "127.0.0.1:" + BROKER,
                "--conf=calve.kafka-config=" + file,
                "--conf=calve.runner=" + (command.equals("doctor") ? "kubernetes" : "local"))
            .expect(1);

    assertThat(result.out() + result.err()).contains("'AWS_MSK_IAM' not enabled in the server");
  }

  @Test
  void aBrowserSignsInBehindTlsWhileBearersNeedTheApisAudience() {
    Path folder = Lake.folder("nginx");
    Path conf =
        Folders.write(
            folder.resolve("nginx.conf"),
            """
        daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
        http {
          access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
          server {
            listen 127.0.0.1:%d ssl; ssl_certificate %s; ssl_certificate_key %s;
            location / {
              proxy_pass %s; proxy_buffer_size 16k; proxy_buffers 8 16k;
              proxy_set_header Host $http_host; proxy_set_header X-Forwarded-Proto $scheme;
              proxy_set_header X-Forwarded-Port $server_port;
            }
          }
        }
        """
                .formatted(PROXY, tls.certificate(), tls.withKey(), service.url()));
    try (Child nginx =
            Child.start(
                "nginx",
                new ProcessBuilder("nginx", "-p", folder.toString(), "-c", conf.toString()),
                folder.resolve("log"));
        Browser browser = new Browser("https://127.0.0.1:" + PROXY)) {
      nginx.awaitPort(PROXY);

      browser.visit("/sign-in");
      browser.awaitText("h1", "Overview");

      assertThat(browser.cookies())
          .filteredOn(cookie -> cookie.getName().startsWith("q_session"))
          .isNotEmpty()
          .allMatch(Cookie::isSecure);
      assertThat(browser.post("/api/v1/resume")).isEqualTo(200);
    }
    assertThat(get("calve-api", "/api/v1/me").statusCode()).isEqualTo(200);
    assertThat(get("calve", "/api/v1/me").statusCode()).isEqualTo(401);
  }

  @Test
  void prometheusHasEverySeriesThatTheAlertsAndTheDashboardAskFor() throws IOException {
    convert("auto_metrics");
    // It is blocked, and calve_findings has a series only for a finding that some table has.
    database.sql("CREATE TABLE ${db}.auto_text STORED AS TEXTFILE AS SELECT 1 AS id");
    kafka.publish("secured.events", Serving.event("CREATE_TABLE", database.name(), "auto_text"));
    Path alerts = MONITORING.resolve("alerts.yaml");
    new Calve(Path.of("promtool"), Map.of()).run("check", "rules", alerts.toString()).expect(0);
    List<String> queries =
        new ArrayList<>(
            Json.mapper()
                .readTree(MONITORING.resolve("grafana.json").toFile())
                .findValuesAsText("expr"));
    Pattern.compile("expr: (.*)")
        .matcher(Files.readString(alerts))
        .results()
        .forEach(rule -> queries.add(rule.group(1)));
    Path folder = Lake.folder("prometheus");
    Path conf =
        Folders.write(
            folder.resolve("prometheus.yaml"),
            "{rule_files: ['%s'], scrape_configs: [{job_name: calve, scrape_interval: 1s, metrics_path: /q/metrics, static_configs: [{targets: ['%s']}]}]}"
                .formatted(alerts, service.url().replace("http://", "")));
    int port = Ports.free();

    try (Child prometheus =
        Child.start(
            "Prometheus",
            new ProcessBuilder(
                "prometheus",
                "--config.file=" + conf,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=127.0.0.1:" + port),
            folder.resolve("log"))) {
      prometheus.await("it was ready", () -> prometheus.logged().contains("ready to receive"));
      Function<String, JsonNode> ask =
          query ->
              Json.read(
                  Service.send(
                          HttpRequest.newBuilder(
                              URI.create(
                                  "http://127.0.0.1:"
                                      + port
                                      + "/api/v1/query?query="
                                      + URLEncoder.encode(query, UTF_8))))
                      .body(),
                  JsonNode.class);
      List<String> series =
          queries.stream()
              .flatMap(query -> Pattern.compile("calve_\\w+").matcher(query).results())
              .map(MatchResult::group)
              .distinct()
              .toList();

      assertThat(queries)
          .hasSizeGreaterThan(20)
          .allSatisfy(
              query ->
                  assertThat(ask.apply(query).path("status").asText())
                      .as(query)
                      .isEqualTo("success"));
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(series)
                      .filteredOn(name -> ask.apply(name).at("/data/result").isEmpty())
                      .isEmpty());
    }
  }
}
