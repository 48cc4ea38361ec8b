package dev.calve.cli.assess;

import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;

/** What stands between a table and its conversion. */
enum Readiness {
  READY("ready", "Ready", "These convert where they lie. No data is copied."),
  REWRITE(
      "rewrite",
      "Needs a rewrite",
      "Iceberg would misread some files. With --allow-rewrite, calve copies those into new ones and keeps the originals."),
  BLOCKED(
      "blocked",
      "Blocked",
      "These stay untouched until the cause is removed or, where it is a risk to weigh, accepted."),
  FAILED("failed", "Not assessed", "calve could not look at these."),
  ICEBERG("iceberg", "Already Iceberg", "These need no conversion.");

  private final String label;
  private final String title;
  private final String meaning;

  Readiness(String label, String title, String meaning) {
    this.label = label;
    this.title = title;
    this.meaning = meaning;
  }

  String label() {
    return label;
  }

  String title() {
    return title;
  }

  String meaning() {
    return meaning;
  }

  static Readiness of(TableStatus status) {
    if (status.phase() == Phase.FAILED) {
      return FAILED;
    }
    if (status.format().equals("iceberg")) {
      return ICEBERG;
    }
    Plan plan = status.plan();
    if (plan != null && plan.strategy() == Plan.Strategy.REWRITE) {
      // Allowing the rewrite would lift its own blockers, but not a risk that awaits acceptance.
      return status.findings().stream().anyMatch(f -> f.blocks() && f.code().acceptable())
          ? BLOCKED
          : REWRITE;
    }
    boolean blocked = status.phase() == Phase.BLOCKED || Finding.anyBlocks(status.findings());
    return blocked ? BLOCKED : READY;
  }
}
