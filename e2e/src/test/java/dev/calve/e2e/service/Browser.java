package dev.calve.e2e.service;

import static dev.calve.e2e.service.Serving.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.e2e.harness.Lake;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Chromium on a service's dashboard. Its screenshots stay in the lake's {@code screenshots}. */
final class Browser implements AutoCloseable {
  private static final String LABEL =
      "node => (node.ariaLabel || node.name || node.innerText).trim().replace(/\\s+/g, ' ')";

  private final Path screenshots = Lake.folder("screenshots");
  private final ChromeDriver driver;
  private final String url;

  Browser(String url) {
    this.url = url;
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium"));
    options.setAcceptInsecureCerts(true);
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--no-proxy-server");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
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

  /** Loads the dashboard anew, and signs in. */
  void signIn(String token) {
    driver.get(url);
    driver.executeScript("sessionStorage.clear()");
    driver.navigate().refresh();
    awaitText("main", "Sign in");
    press(token, Keys.ENTER);
    awaitText("h1", "Overview");
  }

  void visit(String path) {
    driver.get(url + path);
  }

  Set<Cookie> cookies() {
    return driver.manage().getCookies();
  }

  void open(String page) {
    driver.get(url + "/#/" + page);
  }

  /** The status of a POST from the page. */
  long post(String route) {
    return (Long)
        driver.executeAsyncScript(
            "fetch(arguments[0], {method: 'POST'}).then(answer => arguments[1](answer.status))",
            route);
  }

  void back() {
    driver.navigate().back();
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /**
   * Presses Tab until the control with this label, name or text has the focus, and then the keys.
   */
  void tabTo(String label, CharSequence... keys) {
    control(label);
    String focused = "return (" + LABEL + ")(document.activeElement)";
    soon()
        .alias("the focus on " + label)
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              boolean there = label.equals(driver.executeScript(focused));
              if (!there) {
                press(Keys.TAB);
              }
              return there;
            });
    press(keys);
  }

  void click(String label) {
    soon().ignoreException(WebDriverException.class).untilAsserted(() -> control(label).click());
  }

  /** Waits for an enabled control; while a dialog is open, for one of its own. */
  private WebElement control(String label) {
    String find =
        """
        const within = document.querySelector('dialog[open]') ?? document;
        return [...within.querySelectorAll('a, :is(button, input, select):enabled, summary')]
          .find(node => (%s)(node) === arguments[0]);
        """
            .formatted(LABEL);
    return soon()
        .alias("the control " + label)
        .until(() -> (WebElement) driver.executeScript(find, label), Objects::nonNull);
  }

  /** The text of each match, on one line. */
  List<String> texts(String selector) {
    String read =
        "return [...document.querySelectorAll(arguments[0])].map(node => node.innerText ?? node.textContent)";
    return ((List<?>) driver.executeScript(read, selector))
        .stream().map(text -> text.toString().strip().replaceAll("\\s+", " ")).toList();
  }

  String text(String selector) {
    return String.join(" ", texts(selector));
  }

  void awaitText(String selector, String... expected) {
    soon().untilAsserted(() -> assertThat(text(selector)).contains(expected));
  }

  void awaitTexts(String selector, String... expected) {
    soon().untilAsserted(() -> assertThat(texts(selector)).containsExactly(expected));
  }

  /** The text of all that reaches beyond the screen's right edge. */
  List<?> overflowing() {
    return (List<?>)
        driver.executeScript(
            """
            return [...document.querySelectorAll('body *')]
              .filter(node => node.getBoundingClientRect().right > document.documentElement.clientWidth + 1)
              .map(node => node.textContent)
            """);
  }

  /** What the console has shown since the last call. */
  List<String> console() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  void screenshot(String name) {
    try {
      Files.write(screenshots.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ConditionFactory soon() {
    return eventually().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(150));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
