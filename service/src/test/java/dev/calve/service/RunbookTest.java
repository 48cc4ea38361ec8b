package dev.calve.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RunbookTest {
  @Test
  void everyAlertLinksToItsEntry() throws IOException {
    String rules = Files.readString(Path.of("../deploy/monitoring/alerts.yaml"));
    List<String> runbook = Files.readAllLines(Path.of("../docs/runbook.md"));

    assertThat(Pattern.compile("- alert: (\\w+)").matcher(rules).results().map(m -> m.group(1)))
        .isNotEmpty()
        .allMatch(alert -> runbook.contains("## " + alert))
        .allMatch(alert -> rules.contains("docs/runbook.md#" + alert.toLowerCase(Locale.ROOT)));
  }
}
