package dev.calve.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the code, the chart and the docs to the settings that are declared. */
class SettingsUseTest {
  private static final List<String> KEYS = CalveSettings.all().stream().map(Setting::key).toList();
  private static final String LITERAL = "\"(calve\\.[a-z][\\w.-]*)\"";

  /** Table properties, snapshot summaries, a meter, and a prefix in Hadoop's settings. */
  private static final Set<String> NOT_SETTINGS =
      Set.of(
          "calve.aws.",
          "calve.cutover",
          "calve.evolution",
          "calve.hive-entry",
          "calve.import",
          "calve.in-transit",
          "calve.moved-to",
          "calve.write-ids",
          "calve.finalized",
          "calve.job.duration",
          "calve.mended",
          "calve.mirror-of",
          "calve.mirror.as-of-millis",
          "calve.mirror.digest",
          "calve.mirror.run",
          "calve.mirror.schema",
          "calve.mirror.snapshot-id",
          "calve.mirror.writing",
          "calve.optimized",
          "calve.partition-indexes",
          "calve.record",
          "calve.skip",
          "calve.snapshot-of",
          "calve.statement",
          "calve.swap-id",
          "calve.unregistered");

  /** The files that name table properties or meters. */
  private static final Pattern NAMES_OTHER_THINGS =
      Pattern.compile("class CalveProperties|import io\\.micrometer");

  @Test
  void noKeyIsSpelledOutsideTheRegistry() throws IOException {
    assertThat(matches(mainSources(), LITERAL)).doesNotContainAnyElementsOf(KEYS);
  }

  @Test
  void noUndeclaredKeyIsRead() throws IOException {
    List<String> sources =
        mainSources().stream().filter(text -> !NAMES_OTHER_THINGS.matcher(text).find()).toList();

    assertThat(matches(sources, LITERAL))
        .as("Declare a setting in CalveSettings, and list any other name in NOT_SETTINGS")
        .isSubsetOf(NOT_SETTINGS);
  }

  @Test
  void everySettingIsRead() throws IOException {
    assertThat(matches(mainSources(), "CalveSettings\\s*\\.(\\w+)"))
        .containsAll(
            Stream.of(CalveSettings.class.getFields())
                .filter(field -> field.getType() == Setting.class)
                .map(Field::getName)
                .toList());
  }

  @Test
  void theChartAndComposeSetOnlyKnownKeys() throws IOException {
    List<String> files = read("helm/calve/templates", "deploy/compose");
    List<String> variables =
        Stream.concat(KEYS.stream(), Stream.of("calve.conf-file"))
            .map(key -> key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_"))
            .toList();

    assertThat(matches(files, "(?<!include |define )" + LITERAL)).isNotEmpty().isSubsetOf(KEYS);
    assertThat(matches(files, "(?m)^ +(?:- name: )?(CALVE_\\w+)"))
        .isNotEmpty()
        .isSubsetOf(variables);
  }

  @Test
  void theDocsAndMessagesSuggestOnlyKnownKeys() throws IOException {
    List<String> texts = new ArrayList<>(read("docs", "README.md"));
    texts.addAll(mainSources());

    assertThat(matches(texts, "--conf (calve\\.(?!kafka\\.client\\.|target\\.)[a-z.-]+)="))
        .isNotEmpty()
        .isSubsetOf(KEYS);
  }

  private static List<String> mainSources() throws IOException {
    return read(
            Stream.of("core", "storage", "catalog", "jobs", "engine", "service", "cli")
                .map(module -> module + "/src/main/java")
                .toArray(String[]::new))
        .stream()
        .filter(text -> !text.contains("class CalveSettings"))
        .toList();
  }

  private static List<String> read(String... places) throws IOException {
    List<String> texts = new ArrayList<>();
    for (String place : places) {
      try (Stream<Path> paths = Files.walk(Path.of("..", place))) {
        for (Path file :
            paths.filter(p -> p.toString().matches(".*\\.(java|md|yaml|tpl)")).toList()) {
          texts.add(Files.readString(file));
        }
      }
    }
    return texts;
  }

  private static List<String> matches(List<String> texts, String regex) {
    Pattern pattern = Pattern.compile(regex);
    return texts.stream()
        .flatMap(text -> pattern.matcher(text).results())
        .map(match -> match.group(1))
        .distinct()
        .toList();
  }
}
