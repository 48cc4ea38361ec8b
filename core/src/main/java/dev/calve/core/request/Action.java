package dev.calve.core.request;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What can be asked for one table, by the CLI and by REST alike. */
public enum Action {
  ASSESS,
  MIGRATE,
  VERIFY,
  SNAPSHOT,
  SYNC,
  CUTOVER,
  ROLLBACK,
  FINALIZE,
  EVOLVE,
  EXPLAIN,
  MIRROR,
  OPTIMIZE,
  RECLAIM;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
