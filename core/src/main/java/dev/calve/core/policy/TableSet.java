package dev.calve.core.policy;

import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A rule's tables. A wave names thousands, so exact names are looked up rather than scanned. */
public record TableSet(
    List<TablePattern> patterns, Set<TableName> names, List<TablePattern> globs) {
  static TableSet of(List<TablePattern> patterns) {
    return new TableSet(
        patterns,
        patterns.stream().flatMap(pattern -> pattern.exact().stream()).collect(Collectors.toSet()),
        patterns.stream().filter(pattern -> pattern.exact().isEmpty()).toList());
  }

  boolean contains(TableName table) {
    return names.contains(table) || globs.stream().anyMatch(glob -> glob.matches(table));
  }
}
