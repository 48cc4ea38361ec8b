package dev.calve.e2e.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.sandbox.process.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A finding code that no test raises fails the build. */
class FindingCodesTest {
  /** The command's and the service's own tests are left out: they script an engine's findings. */
  private static final List<String> MODULES =
      List.of("core", "storage", "catalog", "jobs", "engine", "e2e");

  private static final String LEGACY_NOTE = "-- finding: ";

  @Test
  void everyCodeIsAssertedByATest() throws IOException {
    Set<String> asserted = new HashSet<>(AssertedCodes.in(testFiles(".java")));
    for (Path legacyTable : testFiles(".sql")) {
      Files.readAllLines(legacyTable).stream()
          .filter(line -> line.startsWith(LEGACY_NOTE))
          .forEach(line -> asserted.add(line.substring(LEGACY_NOTE.length()).strip()));
    }

    assertThat(Stream.of(Code.values()).filter(code -> !asserted.contains(code.name())))
        .as("codes without a test that raises them and asserts contains(Code.NAME)")
        .isEmpty();
  }

  @Test
  void aMentionIsNoAssertion(@TempDir Path folder) throws IOException {
    String source =
        """
        class Sample {
          void test() {
            // assertThat(found).contains(Code.COMMENT);
            String text = "assertThat(found).contains(Code.TEXT)";
            assertThat(found).doesNotContain(Code.ABSENT).contains(Code.PRESENT);
            assertThat(found.contains(Code.ASKED)).isFalse();
            run(Code.ACCEPTED, Finding.blocker(Code.MADE, "", ""));
            outer(Code.BEFORE, Code.HANDED_ON);
          }
          void outer(Code other, Code code) { inner(code); }
          void inner(Code... codes) { assertThat(found).containsExactly(codes); }
          @Disabled void off() { assertThat(found).contains(Code.DISABLED); }
          @CsvSource("a, ROW") void rows(String a, Code code) { inner(code); }
          @CsvSource("UNUSED_ROW") void idle(Code code) { run(code); }
          @MethodSource("cases") void listed(Code code) { inner(code); }
          Object cases() { return Stream.of(Code.CASE); }
        }
        """;

    assertThat(AssertedCodes.in(List.of(Files.writeString(folder.resolve("Sample.java"), source))))
        .containsExactlyInAnyOrder("PRESENT", "HANDED_ON", "ROW", "CASE");
  }

  private static List<Path> testFiles(String ending) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String module : MODULES) {
      try (Stream<Path> tree = Files.walk(Checkout.root().resolve(module + "/src/test"))) {
        tree.filter(file -> file.toString().endsWith(ending)).forEach(files::add);
      }
    }
    return files;
  }
}
