package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;
import static org.openqa.selenium.Keys.SPACE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.product.Service;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A warehouse from first look to finalized, in Chromium. Each test goes on from the one before. The
 * metastore is its own, since the service assesses every table, and the last test stops it.
 */
@Tag("external")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardTest {
  private static final String OPERATOR = "an-operator-token-for-tests";
  private static final String VIEWER = "a-viewer-token-for-tests";
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String LONG = "web." + "sessions_by_country_and_device_".repeat(3) + "final";
  private static final String NAMES = "tbody a.name";

  private static Path folder;
  private static Metastore metastore;
  private static StockSpark spark;
  private static Service service;
  private static Browser browser;

  @BeforeAll
  static void start() {
    folder = Lake.folder("dashboard-tables");
    metastore = Metastore.in(Lake.folder("dashboard-metastore")).start();
    spark = StockSpark.in(Lake.folder("dashboard-spark"), metastore).start();
    spark.sql(
        "CREATE DATABASE sales LOCATION '%s'".formatted(folder.resolve("sales")),
        "CREATE DATABASE web LOCATION '%s'".formatted(folder.resolve("web")),
        "SET hive.exec.dynamic.partition.mode=nonstrict",
        """
        CREATE TABLE sales.orders STORED AS PARQUET PARTITIONED BY (dt) AS
        SELECT id, timestamp_seconds(1773100800 + (id % 2) * 86400 + (id % 8 div 2) * 3600) AS ts,
          concat('2026-03-1', id % 2) AS dt FROM range(0, 2400, 1, 1)
        """,
        "CREATE TABLE sales.refunds STORED AS PARQUET AS SELECT id FROM range(0, 10, 1, 2)",
        "CREATE TABLE sales.stores STORED AS PARQUET AS SELECT 1 AS id",
        "CREATE TABLE sales.private (id INT) STORED AS PARQUET TBLPROPERTIES ('calve.skip' = 'true')",
        "CREATE VIEW sales.report AS SELECT * FROM sales.stores",
        "CREATE TABLE web.logs STORED AS TEXTFILE AS SELECT 1 AS id",
        "CREATE TABLE %s STORED AS PARQUET AS SELECT 1 AS id".formatted(LONG));
    service =
        Serving.start(
            "dashboard",
            "rules: []",
            Map.of(
                "CALVE_CATALOG", metastore.uri(),
                "CALVE_TOKENS", "olga:operator:" + OPERATOR + ",vera:viewer:" + VIEWER,
                "CALVE_HOST", "127.0.0.1",
                "CALVE_KAFKA", Lake.kafka().address(),
                "CALVE_LINEAGE_TOPIC", "dashboard.lineage",
                "CALVE_ASSESS_ENABLED", "true",
                "CALVE_ASSESS_PER_MINUTE", "600"));
    browser = new Browser(service.url());
    browser.resize(1320, 1200);
    browser.signIn(OPERATOR);
  }

  @AfterEach
  void theConsoleShowsNothingButRefusedCalls(TestInfo test) {
    browser.screenshot(test.getTestMethod().orElseThrow().getName());
    assertThat(browser.console())
        .allMatch(message -> message.matches("(?s).*status of (40[14]|503).*"));
  }

  @AfterAll
  static void stop() {
    browser.close();
    service.close();
    spark.close();
    metastore.close();
  }

  @Test
  @Order(1)
  void theFirstLookShowsWhatIsReadyAndWhatComesFirst() {
    browser.awaitText(
        "#readiness", "ready 4", "needs a rewrite 1", "blocked 1", "not assessed 0", "mirrors 1");

    browser.awaitTexts(
        "#waves a", "1. Busy and ready", "2. Busy, with a rewrite", "3. Depended on");
    assertThat(browser.texts("#by-database tbody tr"))
        .satisfiesExactly(
            sales -> assertThat(sales).startsWith("sales 0 of 4 1"),
            web -> assertThat(web).startsWith("web 0 of 2 0"));
    assertThat(browser.text("#by-owner")).contains("0 of 6");
    assertThat(browser.texts("#blockers a")).containsExactly("FILE_FORMAT", "OPTED_OUT");
    browser.tabTo("3. Depended on", ENTER);
    browser.awaitTexts(NAMES, "sales.stores");
  }

  @Test
  @Order(2)
  void aGlobIsConvertedWithOnePlanByKeyboard() {
    browser.open("");
    browser.awaitText("h1", "Overview");
    browser.press("/");
    browser.awaitText("h1", "Tables");
    browser.press("sales.*");
    browser.awaitTexts(
        NAMES, "sales.orders", "sales.private", "sales.refunds", "sales.report", "sales.stores");
    browser.tabTo("Select all that match", ENTER);
    browser.awaitText(".selection", "4 selected");
    browser.screenshot("tables");
    browser.tabTo("Migrate", ENTER);
    browser.tabTo("Show the plan", ENTER);

    browser.awaitText(
        "dialog", "4 of 4 tables", "sales.private would be refused", "1 table will be left out");
    browser.screenshot("plan");
    assertThat(overview().at("/warehouse/iceberg").asInt()).isZero();
    browser.tabTo("Migrate 3 tables", ENTER);

    browser.awaitText("main", "Migrate 3 tables done", "3 of 3 tables");
    assertThat(browser.texts(NAMES))
        .containsExactly("sales.orders", "sales.refunds", "sales.stores");
    assertThat(spark.sql("SELECT sum(record_count) FROM sales.orders.files").lines())
        .containsExactly("2400");
  }

  @Test
  @Order(3)
  void aTableShowsWhoReadsAndWritesIt() {
    browser.open("tables/sales.private");
    browser.awaitText("#clients", "No job has been seen");

    Lake.kafka()
        .publish(
            "dashboard.lineage",
            """
            {"eventTime": "%s", "run": {"runId": "1"}, "job": {"namespace": "prod", "name": "%s"},
             "outputs": [{"namespace": "hive://metastore:9083", "name": "sales.private"}]}
            """
                .formatted(Instant.now().minus(Duration.ofHours(5)), MARKUP));

    browser.awaitText("#clients tbody", MARKUP + " prod writer 5 h ago unknown");
  }

  @Test
  @Order(4)
  void aRefusalGivesItsCauseAndAControlForItsRemedy() {
    browser.open("tables/web.logs");
    browser.click("Migrate");
    browser.click("Show the plan");
    browser.awaitText("dialog .summary", "would be refused");
    String cause = browser.texts("dialog .findings .blocker p").get(0);
    assertThat(browser.text("dialog .summary")).endsWith(cause);
    assertThat(browser.text("dialog .remedy")).contains("--allow-rewrite");
    assertThat(browser.text("dialog fieldset")).contains("--allow-rewrite");
    browser.screenshot("refusal");
    browser.click("Close");
    browser.awaitText("#requests", "Plan to migrate", "would be refused", cause);
    browser.click("Audit");
    browser.awaitText(
        "tbody tr:first-child", "olga Plan to migrate web.logs would be refused " + cause);
    assertThat(browser.text("tbody tr:nth-child(2)"))
        .contains("Migrate sales.orders, sales.refunds, sales.stores 3 done");
    browser.screenshot("audit");

    browser.click("Plan to migrate");
    browser.click("Change the options");
    browser.click("allowRewrite");
    confirm("Migrate");
    browser.open("tables/web.logs");
    browser.awaitText(".heading .badge", "converted");
  }

  @Test
  @Order(5)
  void aRepartitionedTableIsShownAsItIsNow() {
    browser.open("tables/sales.orders");
    browser.awaitText("#now", "Partitioned by dt", "Files 2");
    browser.tabTo("Evolve", ENTER);
    browser.tabTo("partitionBy", "hour(ts)");
    browser.tabTo("rewriteOldData", SPACE);
    browser.tabTo("Show the plan", ENTER);

    browser.awaitText("dialog", "can go ahead", "To rewrite 2 files");
    assertThat(browser.text("dialog")).doesNotContain("To rewrite nothing");
    browser.tabTo("Evolve", ENTER);
    browser.awaitText("dialog", "Rewritten 2 files");
    browser.press(ESCAPE);

    browser.awaitText("#now", "Partitioned by hour(ts)", "Files 8", "ts timestamptz");
    assertThat(browser.texts("#now .tick"))
        .hasSizeGreaterThan(2)
        .allMatch(tick -> tick.matches("\\d+(\\.5)? (B|KiB)"));
  }

  @Test
  @Order(6)
  void aTableThatLostAFileIsListedLinkedAndMended() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("sales/refunds"))) {
      Files.delete(
          files
              .filter(file -> file.getFileName().toString().startsWith("part"))
              .findFirst()
              .orElseThrow());
    }
    browser.open("tables/sales.refunds");
    browser.awaitText("h1", "sales.refunds");
    browser.click("Verify");
    browser.click("Verify");
    browser.awaitText("dialog", "MISSING_FILES");
    browser.click("Close");
    browser.awaitTexts("#banners a", "sales.refunds");
    assertThat(listedByTile(3, 2)).containsExactly("sales.private", "sales.refunds");

    browser.click("sales.refunds");
    browser.awaitText("h1", "sales.refunds");
    browser.click("Sync");
    browser.click("dropMissing");
    confirm("Sync");
    browser.awaitTexts("#banners a");
    assertThat(
            spark.sql("REFRESH TABLE sales.refunds", "SELECT count(id) FROM sales.refunds").lines())
        .containsExactly("5");
  }

  @Test
  @Order(7)
  void eachTileEqualsTheListThatItOpens() {
    List<String> converted = List.of("sales.orders", "sales.refunds", "sales.stores", "web.logs");
    assertThat(listedByTile(1, 4)).isEqualTo(converted);
    assertThat(listedByTile(2, 4)).isEqualTo(converted);
    assertThat(listedByTile(3, 1)).containsExactly("sales.private");
  }

  @Test
  @Order(8)
  void aFinalizeThatWaitsForAPauseIsShownCancelledAndRetriedByKeyboard() {
    browser.open("tables?phase=converted");
    browser.tabTo("Select sales.orders", SPACE);
    browser.tabTo("Select sales.stores", SPACE);
    browser.tabTo("Finalize", ENTER);
    browser.tabTo("Show the plan", ENTER);
    browser.awaitText("dialog", "2 of 2 tables", "cannot be undone");
    browser.tabTo("Open the request", ENTER);
    browser.awaitText("h1", "Plan to finalize 2 tables");
    browser.tabTo("Pause", ENTER);
    browser.tabTo("reason", MARKUP, ENTER);
    browser.awaitText("#banners", "Paused by olga", MARKUP);
    browser.tabTo("Finalize 2 tables", ENTER);
    browser.awaitText("main", "0 of 2 tables", "until the service is resumed");

    assertThat(listedByTile(4, 2)).containsExactly("sales.orders", "sales.stores");
    browser.open("tables/sales.stores");
    browser.awaitText("#jobs", "Finalize sales.stores");
    browser.tabTo("Cancel the job on sales.stores", ENTER);
    browser.awaitText("#banners", "1 job will start");
    browser.awaitText("#requests", "1 cancelled");
    browser.tabTo("Resume", ENTER);
    browser.open("requests");
    browser.awaitText("tbody tr:first-child", "1 done", "1 cancelled");
    browser.tabTo("Finalize", ENTER);
    browser.awaitText("main", "2 of 2 tables", "sales.orders done", "sales.stores cancelled");
    assertThat(get("tables/sales.stores").path("phase").asText()).isEqualTo("converted");
    browser.screenshot("request");

    browser.tabTo("Retry 1 table", ENTER);
    browser.awaitText(".heading", "Finalize sales.stores done");
    browser.open("tables?phase=finalized");
    browser.awaitTexts(NAMES, "sales.orders", "sales.stores");
  }

  @Test
  @Order(9)
  void backClosesADialogAndMarkupStaysText() {
    browser.open("tables/a." + MARKUP);
    browser.awaitText("h1", MARKUP);
    browser.open("tables/web.logs");
    browser.click("Finalize");
    browser.awaitText("dialog h2", "Finalize web.logs");

    browser.back();

    browser.awaitText("main [role=alert]", MARKUP);
    assertThat(browser.texts("dialog, main img")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {360, 1020, 1320})
  @Order(10)
  void nothingLeavesTheScreen(int width) {
    browser.resize(width, 1200);
    Map<String, String> pages =
        Map.of(
            "",
            "Waves",
            "tables",
            LONG,
            "tables/" + LONG,
            "In Trino",
            "audit",
            "Paused the service");
    pages.forEach(
        (page, text) -> {
          browser.open(page);
          browser.awaitText("main :is(h2, th, td)", text);
          browser.screenshot(width + "-" + page.replaceAll("/.*", "-one"));
          assertThat(browser.overflowing()).as(page).isEmpty();
        });
    browser.open("tables/" + LONG);
    browser.click("Migrate");
    browser.click("More options");
    browser.screenshot(width + "-dialog");
    assertThat(browser.overflowing()).isEmpty();
    browser.click("Close");
  }

  @Test
  @Order(11)
  void aViewerGetsOneMessageForTheAuditTrailAndNoButtons() {
    browser.signIn(VIEWER);
    browser.open("audit");
    browser.awaitText("main", "Only an operator");
    browser.open("tables/web.logs");
    browser.awaitText("#now", "Files 1");

    assertThat(browser.texts(".heading button")).isEmpty();
    assertThat(get("audit").findValuesAsText("caller")).containsOnly("olga");
  }

  @Test
  @Order(12)
  void aDroppedTableAndAStoppedMetastoreAreShown() {
    browser.signIn(OPERATOR);
    browser.open("tables/" + LONG);
    browser.awaitText("main", "Migrate", "Files 1", "Read ");
    spark.sql("DROP TABLE " + LONG);
    browser.click("Refresh");
    browser.awaitText("main", "no longer in the catalog");
    assertThat(browser.texts(".heading button")).isEmpty();
    browser.open("tables?database=web");
    browser.awaitTexts(NAMES, "web.logs");

    browser.open("tables/web.logs");
    browser.awaitText(".heading", "Finalize");
    metastore.close();
    browser.awaitText("#banners", "The catalog last answered");
    assertThat(browser.texts(".heading button")).isEmpty();
  }

  private static void confirm(String action) {
    browser.click("Show the plan");
    browser.awaitText("dialog .summary", "can go ahead");
    browser.click(action);
    browser.awaitText("dialog", "The result");
    browser.awaitTexts("dialog .summary .badge", "done");
    browser.click("Close");
  }

  /** Waits until a tile shows a number, opens it, and returns as many names. */
  private static List<String> listedByTile(int place, int number) {
    String tile = ".tile:nth-child(%d)".formatted(place);
    browser.open("");
    browser.awaitTexts(tile + " strong", String.valueOf(number));
    browser.click(browser.text(tile));
    String names = ":is(tbody, .jobs) a.name";
    eventually()
        .until(() -> !browser.text("h1").equals("Overview") && !browser.texts(names).isEmpty());
    assertThat(browser.texts(names)).hasSize(number);
    return browser.texts(names);
  }

  private static JsonNode overview() {
    return get("overview");
  }

  private static JsonNode get(String route) {
    HttpRequest.Builder request =
        service.request("/api/v1/" + route).header("Authorization", "Bearer " + OPERATOR);
    return Json.read(Service.send(request).body(), JsonNode.class);
  }
}
