package dev.calve.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
  @Test
  void listsEverySettingWithItsTypeAndDefaultAndNoOther() throws IOException {
    List<String> documented =
        Pattern.compile("(?m)^(\\| `calve\\.[^|]+\\|[^|]+\\|[^|]*\\|) [^|]{10,} \\|$")
            .matcher(Files.readString(Path.of("../docs/settings.md")))
            .results()
            .map(row -> row.group(1))
            .toList();
    Setting<String> kafkaClient =
        new Setting<>(CalveSettings.KAFKA_CLIENT_PREFIX + "*", SettingType.TEXT, null);

    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    CalveSettings.all().stream(),
                    Stream.of(
                        kafkaClient,
                        new Setting<>(CalveSettings.TARGET_PREFIX + "*", SettingType.TEXT, null)))
                .map(SettingsPageTest::row)
                .toList());
  }

  private static String row(Setting<?> setting) {
    return "| `%s` | %s | %s|"
        .formatted(
            setting.key(),
            setting.type().expected().replaceFirst(", such as .*", ""),
            setting.defaultText() == null ? "" : "`" + setting.defaultText() + "` ");
  }
}
