package dev.calve.core.evolve;

import dev.calve.core.CalveException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a request or a policy's rule wants of an Iceberg table, in the words of the command line.
 *
 * @param partitionBy the whole new spec; null to keep the spec
 * @param rule the title of the rule that declares this. A rule states what should hold, so a change
 *     that is already in place is no error
 */
public record Evolution(
    List<String> addColumn,
    List<String> dropColumn,
    List<String> renameColumn,
    List<String> retypeColumn,
    List<String> moveColumn,
    @Nullable String partitionBy,
    boolean rewriteOldData,
    @Nullable Refine refine,
    @Nullable String rule) {

  /** All of a table's data in a partition spec. */
  public static Evolution ofLayout(String partitionBy) {
    return new Evolution(
        List.of(), List.of(), List.of(), List.of(), List.of(), partitionBy, true, null, null);
  }

  public ColumnChanges columns() {
    return new ColumnChanges(
        dropColumn.stream().map(ColumnPath::parse).toList(),
        renameColumn.stream().map(ColumnChanges.Rename::parse).toList(),
        addColumn.stream().map(ColumnChanges.TypedColumn::parseNew).toList(),
        retypeColumn.stream().map(ColumnChanges.TypedColumn::parse).toList(),
        moveColumn.stream().map(ColumnChanges.Move::parse).toList());
  }

  public Optional<List<PartitionTerm>> spec() {
    return Optional.ofNullable(partitionBy).map(PartitionTerm::parseSpec);
  }

  public boolean declared() {
    return rule != null;
  }

  /** Reads every part, so that a mistake in any is a usage error before work starts. */
  public boolean asksAnything() {
    boolean changesSpec = spec().isPresent();
    return !columns().none() || changesSpec || rewriteOldData || refine != null;
  }

  /** This, if it is well formed and asks for something. */
  public Evolution checked() {
    if (!asksAnything()) {
      throw CalveException.usage(
          "Name a change: a column to add, drop, rename, retype or move, a new partitioning, or a rewrite of old data.");
    }
    return this;
  }
}
