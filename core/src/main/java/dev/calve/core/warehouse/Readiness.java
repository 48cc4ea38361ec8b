package dev.calve.core.warehouse;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import java.util.Locale;

/** Whether a table can be converted as it is. The labels are public. */
public enum Readiness {
  READY("Ready", "These convert where they lie. No data is copied."),
  REWRITE(
      "Needs a rewrite",
      "Iceberg would misread some files. With --allow-rewrite, calve copies those into new ones and keeps the originals."),
  BLOCKED(
      "Blocked",
      "These stay untouched until the cause is removed or, where it is a risk to weigh, accepted."),
  NOT_ASSESSED("Not assessed", "calve has not looked at these, or could not."),
  ICEBERG("Already Iceberg", "These need no conversion."),
  VIEW("Views", "A view is not converted. It goes on answering when its tables are."),
  SNAPSHOT("Snapshots", "calve keeps each of these beside a Hive table."),
  MIRROR("Mirrors", "calve keeps each of these beside a converted table.");

  private final String title;
  private final String meaning;

  Readiness(String title, String meaning) {
    this.title = title;
    this.meaning = meaning;
  }

  public static Readiness of(TableStatus status) {
    return switch (status.kind()) {
      case VIEW -> VIEW;
      case SNAPSHOT -> SNAPSHOT;
      case MIRROR -> MIRROR;
      case TABLE -> status.format().equals("iceberg") ? ICEBERG : ofHiveTable(status);
    };
  }

  private static Readiness ofHiveTable(TableStatus status) {
    if (status.phase() == Phase.FAILED) {
      return NOT_ASSESSED;
    }
    Plan plan = status.plan();
    if (plan != null && plan.strategy() == Plan.Strategy.REWRITE) {
      // Allowing the rewrite would lift its own blockers, but not a risk that awaits acceptance.
      return status.findings().stream().anyMatch(f -> f.blocks() && f.code().acceptable())
          ? BLOCKED
          : REWRITE;
    }
    if (status.phase() == Phase.BLOCKED || Finding.anyBlocks(status.findings())) {
      return BLOCKED;
    }
    return plan == null ? NOT_ASSESSED : READY;
  }

  /** Whether the entry is a table to migrate, and so counts as blocked or as progress. */
  public boolean counts() {
    return this != VIEW && this != SNAPSHOT && this != MIRROR;
  }

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String title() {
    return title;
  }

  public String meaning() {
    return meaning;
  }
}
