package dev.calve.e2e.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.calve.e2e.harness.Calve;
import dev.calve.sandbox.process.Child;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The README's first command. */
@Tag("external")
class DemoTest {
  @Test
  void convertsRefusesStaysAndLeavesNoProcess() {
    Calve.Running demo = Calve.command().start(List.of("demo", "--stay"));
    try (Child child = demo.child()) {
      child.await("it stayed", () -> demo.printed().contains("until Ctrl-C"));
      List<ProcessHandle> started = child.process().descendants().toList();

      child.process().destroy();
      Calve.Result result = demo.finish();

      assertThat(result.out())
          .containsPattern("sales.orders +converted")
          .containsPattern("finance.ledger +blocked")
          .contains("Remedy: ", "The answer is the same.", "All is verified.");
      assertThat(result.out())
          .containsPattern("web.clicks +converted .*hour\\(ts\\)")
          .contains("BatchScan")
          .containsSubsequence(
              "unchanged, on Iceberg",
              "43200",
              "and no other.",
              "unchanged, on hours",
              "43200",
              "and no other.");
      assertThat(result.out())
          .containsSubsequence(
              "Wave 1  Cold and ready", "Wave 3  Busy and ready", "Wave 5  Depended on");
      assertThat(result.err()).isEmpty();
      assertThat(started).hasSizeGreaterThan(4);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> started.stream().allMatch(process -> process.info().command().isEmpty()));
    }
  }

  @Test
  void refusesAnUnknownOption() {
    assertThat(Calve.command().run("demo", "--stya").expect(2).err()).contains("--stya", "--stay");
  }
}
