package dev.calve.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import java.util.List;

/** Assertions on a table's status. */
public final class Statuses {
  private Statuses() {}

  /** Asserts the phase, and exactly these blockers. */
  public static TableStatus expect(TableStatus status, Phase phase, Code... blockers) {
    assertThat(status.findings().stream().filter(Finding::blocks).map(Finding::code))
        .as("%s", status.findings())
        .containsExactlyInAnyOrder(blockers);
    assertThat(status.phase()).as("%s", status).isEqualTo(phase);
    return status;
  }

  public static List<Code> codes(TableStatus status) {
    return status.findings().stream().map(Finding::code).toList();
  }
}
