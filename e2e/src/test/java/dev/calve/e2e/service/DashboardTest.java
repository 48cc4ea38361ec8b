package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.product.Service;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/**
 * The dashboard in Chromium, by keyboard. Its screenshots stay in {@code target/lake/screenshots}.
 */
@Tag("external")
class DashboardTest {
  private static final String TOKEN = "an-operator-token-for-tests";
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  private final Path screenshots = Lake.folder("screenshots");
  private ChromeDriver browser;

  @Test
  void anOperatorFindsABlockedTableAndConvertsAnotherAfterSeeingItsPlan() throws IOException {
    Database database = Lake.database("shop");
    database.sql(
        "CREATE TABLE ${db}.orders (id BIGINT, note STRING) PARTITIONED BY (dt STRING) STORED AS PARQUET",
        "SET hive.exec.dynamic.partition.mode=nonstrict",
        "INSERT INTO ${db}.orders SELECT id, uuid(), concat('2026-03-', 10 + int(sqrt(id) / 5)) FROM range(0, 2400, 1, 1)",
        "CREATE VIEW ${db}.auto_report AS SELECT * FROM ${db}.orders");
    Map<String, String> access =
        Map.of("CALVE_TOKENS", "olga:operator:" + TOKEN, "CALVE_HOST", "127.0.0.1");
    try (Service service = Serving.start("dashboard", Serving.convertAll(database), access)) {
      browser = chromium();
      browser.get(service.url());
      awaitText("main", "Sign in");
      press(TOKEN, Keys.ENTER);
      awaitText("main", "Blocked, by finding");
      awaitText("main", "VIEW");
      screenshot("overview");

      press("/");
      press(database.table("ord"));
      eventually()
          .until(() -> text("tbody").contains("orders") && !text("tbody").contains("auto_report"));
      screenshot("tables");
      tabTo(database.table("orders"));
      press(Keys.ENTER);
      awaitText("main", "dt=2026-03-19");
      tabTo("Migrate");
      press(Keys.ENTER);
      tabTo("Show the plan");
      press(Keys.ENTER);
      awaitText("dialog", "In Iceberg");
      screenshot("plan");
      assertThat(text(".heading .badge")).isEqualTo("hive");
      tabTo("Migrate");
      press(Keys.ENTER);
      awaitText("dialog", "The result");
      press(Keys.ESCAPE);
      awaitText(".heading .badge", "converted");
      awaitText("main", "2,400");
      screenshot("table");

      Calve.command()
          .with("CALVE_TOKEN", TOKEN)
          .run("pause", "--reason", MARKUP, "--server", service.url())
          .expect(0);
      awaitText("#banners", MARKUP);
      browser.get(service.url() + "/#/tables/a." + MARKUP);
      awaitText("h1", MARKUP);
      assertThat(browser.findElements(By.cssSelector("main img, #banners img"))).isEmpty();
      tabTo("Resume");
      press(Keys.ENTER);
      tabTo("Audit");
      press(Keys.ENTER);
      awaitText("tbody", "resume");
      assertThat(browser.manage().logs().get("browser").getAll())
          .as("the console, but for the answers 401 and 404")
          .allMatch(entry -> entry.getMessage().matches("(?s).*status of 40[14].*"));
    }
  }

  @AfterEach
  void quit() {
    if (browser != null) {
      browser.quit();
    }
  }

  private static ChromeDriver chromium() {
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--no-proxy-server",
        "--window-size=1320,1000");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
        options);
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(program + " is not on the PATH."));
  }

  private void press(CharSequence... keys) {
    new Actions(browser).sendKeys(keys).perform();
  }

  private void tabTo(String label) {
    String focused =
        "const node = document.activeElement; return node.matches('a, button') ? node.textContent : ''";
    eventually()
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> {
              press(Keys.TAB);
              return label.equals(browser.executeScript(focused));
            });
  }

  private String text(String selector) {
    try {
      return browser.findElement(By.cssSelector(selector)).getText();
    } catch (WebDriverException notDrawnYet) {
      return "";
    }
  }

  private void awaitText(String selector, String expected) {
    eventually().untilAsserted(() -> assertThat(text(selector)).contains(expected));
  }

  private void screenshot(String name) throws IOException {
    Files.write(screenshots.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
  }
}
