package dev.calve.engine.evolve;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.evolve.PartitionTerm;
import dev.calve.core.evolve.Refine;
import dev.calve.core.finding.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The one commit that brings a table to what was asked. Making it reads manifests and writes
 * nothing, so dry runs and real runs share it.
 *
 * @param reason a policy's rule and numbers
 */
record Proposal(
    TableMetadata base,
    TableMetadata target,
    List<String> changes,
    @Nullable String reason,
    List<Finding> findings) {
  /** Throws a {@link Refusal} if any part does not fit the table. */
  static Proposal of(TableMetadata base, FileIO io, Evolution wanted, Instant now) {
    Edited columns = editColumns(base, wanted);
    TableMetadata table = columns.metadata();
    Refine refine = wanted.refine();
    List<PartitionTerm> terms =
        wanted
            .spec()
            .map(spec -> refine == null ? spec : Refiner.keepingGrain(spec, table.spec(), refine))
            .orElse(null);
    Edited spec = terms == null ? new Edited(table, List.of()) : SpecEditor.edit(table, terms);
    String reason = wanted.rule();
    if (refine != null && spec.changes().isEmpty()) {
      Refiner.Choice choice = Refiner.choose(new LiveFiles(table, io), refine, now);
      spec = SpecEditor.edit(table, choice.spec());
      reason = (reason == null ? "" : reason + ": ") + choice.reason();
    }
    List<Finding> findings =
        spec.changes().isEmpty()
            ? List.of()
            : Overwrites.find(new LiveFiles(base, io), now).stream().toList();
    return new Proposal(
        base,
        spec.metadata(),
        Stream.concat(columns.changes().stream(), spec.changes().stream()).toList(),
        reason,
        findings);
  }

  /** A request that is sent again after a crash must not fail, nor swap two names back. */
  private static Edited editColumns(TableMetadata base, Evolution wanted) {
    Optional<LastEvolution> same =
        LastEvolution.of(base.properties()).filter(last -> last.wasMadeBy(wanted, base));
    Edited unchanged = new Edited(base, List.of());
    if (same.filter(last -> last.noWriteSince(base)).isPresent()) {
      return unchanged;
    }
    try {
      return SchemaEditor.edit(base, wanted.columns(), wanted.declared());
    } catch (Refusal e) {
      if (same.isPresent()) {
        return unchanged;
      }
      throw e;
    }
  }
}
