package dev.calve.core.finding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FindingsPageTest {
  @Test
  void theDocsExplainEveryCodeAndNoOther() throws IOException {
    Matcher row =
        Pattern.compile("(?m)^\\| `([A-Z_]+)` \\| ([^|]+) \\| [^|]{10,} \\| [^|]{7,} \\|$")
            .matcher(Files.readString(Path.of("../docs/findings.md")));
    Map<String, Boolean> documented = new TreeMap<>();
    while (row.find()) {
      documented.put(row.group(1), row.group(2).contains("can be accepted"));
    }

    assertThat(documented)
        .containsExactlyInAnyOrderEntriesOf(
            Arrays.stream(Code.values()).collect(Collectors.toMap(Code::name, Code::acceptable)));
  }
}
