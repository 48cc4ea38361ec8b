package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.api.Problem;
import dev.calve.core.request.Action;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.warehouse.Readiness;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.product.Service;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One service with tokens and OIDC, which follows the metastore's own notifications. */
@Tag("external")
class ApiTest {
  private static final String OPERATOR = "an-operator-token-for-tests";
  private static final String VIEWER = "a-viewer-token-for-tests";
  private static final String REQUESTS = "/api/v1/requests";

  private static FakeProvider provider;
  private static Database database;
  private static Service service;

  @BeforeAll
  static void start() throws Exception {
    provider = new FakeProvider();
    database = Lake.database("api");
    service =
        Serving.start(
            "api",
            """
            rules:
              - {tables: %1$s.auto_*, convert: in-place, quietFor: 0, lateWrites: sync}
              - {tables: %1$s.shadow*, convert: snapshot, cutover: auto, quietFor: 0, partitionBy: [id]}
            """
                .formatted(database.name()),
            Map.of(
                "CALVE_TOKENS", "olga:operator:" + OPERATOR + ",vera:viewer:" + VIEWER,
                "CALVE_OIDC_ISSUER", provider.url(),
                "CALVE_OIDC_CLIENT_SECRET", "a-client-secret-of-32-characters",
                "CALVE_HOST", "127.0.0.1",
                "CALVE_EVENTS_POLL", "true",
                "CALVE_SWEEP_EVERY", "1d",
                "CALVE_LOG_FORMAT", "json"));
  }

  @AfterAll
  static void stop() {
    service.close();
    provider.close();
    assertThat(service.child().process().exitValue()).as("the status after SIGTERM").isZero();
  }

  @Test
  void theMetastoresOwnNotificationsConvertATableAndFollowARename() {
    eventually().until(() -> get("/api/v1/overview").has("lastSweep"));
    String table = Serving.table(database, "fresh");
    eventually().until(() -> names().contains(table));

    database.sql("ALTER TABLE ${db}.fresh RENAME TO ${db}.auto_fresh");

    String renamed = database.table("auto_fresh");
    eventually().untilAsserted(() -> assertThat(names()).contains(renamed).doesNotContain(table));
    eventually()
        .untilAsserted(
            () ->
                assertThat(get("/api/v1/tables/" + renamed).path("phase").asText())
                    .isEqualTo("converted"));
    assertThat(database.sql("SELECT count(*) FROM ${db}.auto_fresh.files").lines())
        .containsExactly("1");
    assertThat(get("/api/v1/tables/" + renamed + "/partitions").at("/partitions/0/name").asText())
        .isEqualTo("dt=a");
    eventually()
        .untilAsserted(
            () ->
                assertThat(Service.send(service.request("/q/metrics")).body())
                    .containsPattern("calve_tables\\{phase=\"converted\",?} [1-9]")
                    .contains(
                        "calve_job_duration_seconds_count",
                        "calve_queue_age_seconds",
                        "calve_events_total"));
  }

  @Test
  void thePolicyTakesATableThroughASnapshotToItsNewPartitioning() {
    // Under another name at first, since no quiet time keeps the rule off a half-made table.
    Serving.table(database, "draft");
    database.sql("ALTER TABLE ${db}.draft RENAME TO ${db}.shadow");
    String table = database.table("shadow");

    eventually()
        .untilAsserted(
            () ->
                assertThat(get("/api/v1/tables/" + table).get("history").findValuesAsText("phase"))
                    .containsSubsequence("shadowing", "converted", "evolving", "converted"));
    assertThat(database.sql("SHOW CREATE TABLE " + table).single())
        .asString()
        .contains("PARTITIONED BY (id)");
  }

  @Test
  void lateFilesAreTakenInADropIsShownAndARollbackHolds() throws IOException {
    database.sql(
        "CREATE TABLE ${db}.late STORED AS PARQUET PARTITIONED BY (dt) LOCATION '${dir}/auto_late' AS SELECT 1 AS id, 'a' AS dt");
    database.sql("ALTER TABLE ${db}.late RENAME TO ${db}.auto_late");
    String table = database.table("auto_late");
    String route = "/api/v1/tables/" + table;
    eventually().until(() -> get(route).path("phase").asText().equals("converted"));

    Path partition = database.folder().resolve("auto_late/dt=a");
    try (Stream<Path> files = Files.list(partition)) {
      Files.copy(
          files
              .filter(file -> file.getFileName().toString().startsWith("part"))
              .findFirst()
              .orElseThrow(),
          partition.resolve("late"));
    }
    get(route + "?refresh=true");
    eventually()
        .untilAsserted(
            () ->
                assertThat(
                        database
                            .sql("REFRESH TABLE " + table, "SELECT count(*) FROM " + table)
                            .lines())
                    .containsExactly("2"));

    eventually()
        .until(() -> get(route).findValuesAsText("severity").stream().noneMatch("blocker"::equals));
    database.sql("DROP TABLE " + table);
    eventually()
        .untilAsserted(
            () -> assertThat(get(route).findValuesAsText("code")).contains("ENTRY_DROPPED"));
    Calve.command()
        .with("CALVE_TOKEN", OPERATOR)
        .run("rollback", table, "--to", "cutover", "--server", service.url())
        .expect(0);
    eventually()
        .during(Duration.ofSeconds(3))
        .until(() -> get(route).path("phase").asText().equals("rolled-back"));
  }

  @Test
  void theCommandLineFollowsARequestThroughAPause() {
    String table = Serving.table(database, "asked");
    Calve calve = Calve.command().with("CALVE_TOKEN", OPERATOR);
    assertThat(calve.run("pause", "--server", service.url()).expect(0).out())
        .contains("Paused by olga");

    Calve.Running migrate =
        calve.start(
            List.of("migrate", database.table("ask*"), "--server", service.url(), "--json"));
    eventually()
        .until(() -> get("/api/v1/tables/" + table).path("phase").asText().equals("queued"));
    calve.run("resume", "--server", service.url()).expect(0);

    assertThat(migrate.finish().expect(0).table(table).phase()).isEqualTo(Phase.CONVERTED);
    TableStatus evolved =
        calve
            .run(
                "evolve", table, "--add-column", "city=string", "--server", service.url(), "--json")
            .expect(0)
            .table(table);
    assertThat(evolved.evolution().changes()).containsExactly("add column city string");
    assertThat(
            calve
                .run("status", table, "--server", service.url(), "--json")
                .expect(0)
                .table(table)
                .evidence()
                .rows())
        .isEqualTo(1);
    assertThat(get("/api/v1/audit").get("entries"))
        .extracting(entry -> entry.get("caller").asText() + " " + entry.get("action").asText())
        .containsSubsequence("olga resume", "olga migrate", "olga pause");
    assertThat(
            service
                .child()
                .logged()
                .lines()
                .map(line -> Json.read(line, JsonNode.class).path("mdc")))
        .anyMatch(
            context -> context.path("table").asText().equals(table) && context.has("request"));
    assertThat(Calve.command().run("status", "--server", service.url()).expect(1).err())
        .contains("CALVE_TOKEN");
  }

  @Test
  void aDryRunIsIdempotentAndChangesNothing() {
    String table = Serving.table(database, "planned");
    String body = Json.text(Map.of("table", table, "action", "MIGRATE", "dryRun", true));

    HttpResponse<String> first = Service.send(post(OPERATOR, body).header("Idempotency-Key", "k"));
    HttpResponse<String> again = Service.send(post(OPERATOR, body).header("Idempotency-Key", "k"));

    assertThat(first.statusCode()).isEqualTo(202);
    String location = first.headers().firstValue("Location").orElseThrow();
    assertThat(again.headers().firstValue("Location")).contains(location);
    eventually().until(() -> get(location).get("finished").asInt() == 1);
    assertThat(get(location).at("/tables/0/plan/files").asInt()).isEqualTo(1);
    assertThat(get("/api/v1/tables/" + table + "?refresh=true").get("phase").asText())
        .isEqualTo("hive");
    assertThat(get("/api/v1/tables/" + table + "/partitions").at("/partitions/0/files").asInt())
        .isEqualTo(1);
    assertProblem(
        post(OPERATOR, body.replace("true", "false")).header("Idempotency-Key", "k"),
        422,
        "different");
  }

  static Stream<Arguments> badBodies() {
    String start = "{\"table\": \"a.b\", \"action\": \"migrate\"";
    return Stream.of(
        Arguments.of(404, "a.b", start + "}"),
        Arguments.of(400, "not valid JSON", start),
        Arguments.of(400, "JSON object", "[]"),
        Arguments.of(400, "'action' is missing", "{\"table\": \"a.b\"}"),
        Arguments.of(400, "must be one of", start.replace("migrate", "drop") + "}"),
        Arguments.of(400, "Did you mean 'dryRun'", start + ", \"dry_run\": true}"),
        Arguments.of(400, "Unknown field 'conf'", start + ", \"conf\": {\"spark.jars\": \"x\"}}"),
        Arguments.of(400, "wrong type", start + ", \"tables\": [null]}"),
        Arguments.of(400, "cannot be accepted", start + ", \"accept\": \"VIEW\"}"),
        Arguments.of(400, "takes no", start + ", \"dropColumn\": \"id\"}"),
        Arguments.of(400, "needs 'yes'", "{\"table\": \"a.*\", \"action\": \"finalize\"}"),
        Arguments.of(403, "calve.allowed-roots", start + ", \"root\": \"/elsewhere\"}"),
        Arguments.of(400, "nested", "[".repeat(100_000)),
        Arguments.of(413, "1 MiB", " ".repeat(20 << 20)));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource
  void badBodies(int status, String detail, String body) {
    assertProblem(post(OPERATOR, body), status, detail);
  }

  @Test
  void otherMistakesAreProblemsToo() {
    assertProblem(as(VIEWER, "/api/v1/tables?limit=0"), 400, "limit");
    assertProblem(as(VIEWER, "/api/v1/tables?phase=gone"), 400, "rolled-back");
    assertProblem(as(VIEWER, "/api/v1/tables/nodot"), 400, "database.table");
    assertProblem(as(VIEWER, "/api/v1/tables/no.such"), 404, "no.such");
    assertProblem(as(VIEWER, REQUESTS + "/7"), 404, "no request");
    assertProblem(as(VIEWER, "/api/v1/nothing"), 404, "no such route");
    assertProblem(
        post(OPERATOR, "{}").setHeader("Content-Type", "text/plain"), 415, "application/json");
    assertProblem(
        post(OPERATOR, "")
            .POST(
                BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[1_200_000]))),
        413,
        "1 MiB");
  }

  @ParameterizedTest
  @CsvSource({
    "tables?phas=hive, 200, phas, phase",
    "tables?limit=5&Owner=etl, 200, Owner, owner",
    "tables?owner=a&owner=b, 200, owner, ''",
    "names?tabel=a.*, 200, tabel, table",
    "selection?readyness=ready, 200, readyness, readiness",
    "audit?limt=1, 200, limt, limit",
    "overview?fresh, 200, fresh, ''",
    "requests/7?afterr=1, 404, afterr, after",
    "tables/no.such?refresh=maybe, 404, refresh, ''"
  })
  void anAnswerNamesTheParameterThatItIgnored(
      String route, int status, String parameter, String nearest) {
    HttpResponse<String> response = Service.send(as(OPERATOR, "/api/v1/" + route));

    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type").orElseThrow())
        .startsWith(status == 200 ? "application/json" : Problem.MEDIA_TYPE);
    JsonNode ignored = Json.read(response.body(), JsonNode.class).path("ignored");
    assertThat(ignored.findValuesAsText("parameter")).containsExactly(parameter);
    assertThat(ignored.at("/0/nearest").asText()).isEqualTo(nearest);
  }

  @Test
  void onlyAParameterWithoutEffectIsCalledIgnored() {
    String route = "/api/v1/tables/" + Serving.table(database, "spelt");

    assertThat(get(route + "?refresh=maybe").at("/ignored/0/message").asText())
        .contains("neither true nor false");
    assertThat(get(route + "?refresh=TRUE").fieldNames())
        .toIterable()
        .contains("phase")
        .doesNotContain("ignored");
    assertThat(get("/api/v1/tables?phase=hive&phase=queued&q=&limit=1").fieldNames())
        .toIterable()
        .contains("tables")
        .doesNotContain("ignored");
  }

  @Test
  void rolesComeFromTokensAndFromTheProvider() {
    assertProblem(service.request("/api/v1/tables"), 401, "token");
    assertProblem(as(OPERATOR + "x", "/api/v1/tables"), 401, "token");
    assertProblem(post(VIEWER, "{}"), 403, "vera is a viewer");
    assertProblem(as(VIEWER, "/api/v1/audit"), 403, "operator");
    assertThat(
            Service.send(as(provider.token("calve", "calve-operator", 600), "/api/v1/me")).body())
        .contains("\"ada\"", "\"operator\"");
    assertProblem(post(provider.token("calve", "calve-viewer", 600), "{}"), 403, "ada is a viewer");
    assertProblem(as(provider.token("calve", "staff", 600), "/api/v1/me"), 403, "neither");
    assertProblem(as(provider.token("other", "calve-operator", 600), "/api/v1/me"), 401, "token");
    assertProblem(as(provider.token("calve", "calve-operator", -600), "/api/v1/me"), 401, "token");
  }

  @Test
  void aBrowserSignsInThroughTheProviderAndItsCookieServesNoOtherSite() throws Exception {
    HttpClient browser =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    HttpResponse.BodyHandler<String> text = HttpResponse.BodyHandlers.ofString();

    assertThat(browser.send(service.request("/sign-in").build(), text).body())
        .contains("<title>calve");
    HttpRequest.Builder resume = service.request("/api/v1/resume").POST(BodyPublishers.noBody());
    assertThat(browser.send(resume.setHeader("Origin", service.url()).build(), text).statusCode())
        .isEqualTo(200);
    assertThat(
            browser
                .send(resume.setHeader("Origin", "https://example.com").build(), text)
                .statusCode())
        .isEqualTo(403);
  }

  @Test
  void theOpenApiDocumentDescribesEveryRouteAsItIsSpelt() {
    JsonNode api = service.get("/q/openapi?format=json");

    assertThat(api.get("paths").fieldNames())
        .toIterable()
        .contains(
            REQUESTS,
            REQUESTS + "/{id}",
            "/api/v1/tables",
            "/api/v1/pause",
            REQUESTS + "/{id}/confirm",
            REQUESTS + "/{id}/retry",
            "/api/v1/jobs",
            "/api/v1/selection",
            "/api/v1/sweep");
    assertThat(api.at("/paths/~1api~1v1~1selection/get/parameters").findValuesAsText("name"))
        .contains("database", "readiness", "wave", "countOnly");
    assertThat(api.at("/components/schemas/TableView/properties").fieldNames())
        .toIterable()
        .contains("table", "phase", "readiness", "wave", "assessment");
    assertThat(api.at("/components/schemas/Overview/properties").fieldNames())
        .toIterable()
        .containsAll(get("/api/v1/overview").properties().stream().map(Map.Entry::getKey).toList());
    assertThat(api.at("/components/schemas/Readiness/enum"))
        .isEqualTo(Json.mapper().valueToTree(Readiness.values()));
    assertThat(api.get("paths"))
        .allSatisfy(
            path ->
                assertThat(path)
                    .allMatch(call -> call.has("summary") && call.get("responses").has("default")));
    assertThat(api.at("/components/schemas/Action/enum"))
        .isEqualTo(Json.mapper().valueToTree(Action.values()));
    assertThat(api.at("/components/schemas/Phase/enum"))
        .isEqualTo(Json.mapper().valueToTree(Phase.values()));
    assertThat(
            api.findValues("responses").stream().flatMap(r -> r.findValuesAsText("$ref").stream()))
        .isNotEmpty()
        .allMatch(ref -> api.at(ref.substring(1) + "/properties").has("ignored"));
    assertThat(api.findValuesAsText("$ref"))
        .allMatch(ref -> !api.at(ref.substring(1)).isMissingNode());
  }

  private static List<String> names() {
    return get("/api/v1/tables?table=" + database.table("*")).findValuesAsText("table");
  }

  private static HttpRequest.Builder as(String token, String route) {
    return service.request(route).header("Authorization", "Bearer " + token);
  }

  private static HttpRequest.Builder post(String token, String body) {
    return as(token, REQUESTS)
        .header("Content-Type", "application/json")
        .POST(BodyPublishers.ofString(body));
  }

  private static JsonNode get(String route) {
    return Json.read(Service.send(as(OPERATOR, route)).body(), JsonNode.class);
  }

  private static void assertProblem(HttpRequest.Builder request, int status, String detail) {
    HttpResponse<String> response = Service.send(request);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type").orElse(""))
        .startsWith(Problem.MEDIA_TYPE);
    assertThat(Json.read(response.body(), Problem.class).detail()).contains(detail);
  }
}
