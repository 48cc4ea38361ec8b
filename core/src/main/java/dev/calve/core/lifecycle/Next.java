package dev.calve.core.lifecycle;

import dev.calve.core.finding.Finding;
import org.jspecify.annotations.Nullable;

/** What a request calls for in a {@link TableState}. */
public sealed interface Next {
  /** Apply a step. */
  record Run(Operation operation) implements Next {}

  /** Report the status. Without a summary, the table's own stands. */
  record Done(@Nullable String summary) implements Next {}

  /** Change nothing, for this reason. */
  record Refuse(Finding blocker) implements Next {}

  /** Fail, since the catalog has no such table. */
  record NotFound() implements Next {}
}
