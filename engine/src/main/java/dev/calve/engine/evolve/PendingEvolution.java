package dev.calve.engine.evolve;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.evolve.PartitionTerm;
import dev.calve.core.evolve.Refine;
import dev.calve.core.finding.Finding;
import dev.calve.storage.LiveFiles;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * An evolution that is ready to commit. Preparing it reads manifests and writes nothing, so dry
 * runs and real runs share it.
 *
 * @param reason the policy rule that asked for it, and the partition sizes that decided
 */
record PendingEvolution(
    TableMetadata base,
    TableMetadata target,
    List<String> changes,
    @Nullable String reason,
    List<Finding> findings) {
  /** Throws an {@link InvalidChangeException} if any part does not fit the table. */
  static PendingEvolution of(TableMetadata base, FileIO io, Evolution wanted, Instant now) {
    MetadataEdit columns = editColumns(base, wanted);
    TableMetadata table = columns.metadata();
    Refine refine = wanted.refine();
    List<PartitionTerm> terms =
        wanted
            .spec()
            .map(
                spec ->
                    refine == null ? spec : GrainAdvisor.keepingGrain(spec, table.spec(), refine))
            .orElse(null);
    MetadataEdit spec =
        terms == null ? new MetadataEdit(table, List.of()) : SpecEditor.edit(table, terms);
    String reason = wanted.rule();
    if (refine != null && spec.changes().isEmpty()) {
      GrainAdvisor.Advice advice = GrainAdvisor.advise(new LiveFiles(table, io), refine, now);
      spec = SpecEditor.edit(table, advice.spec());
      reason = (reason == null ? "" : reason + ": ") + advice.reason();
    }
    List<Finding> findings =
        spec.changes().isEmpty()
            ? List.of()
            : PartitionOverwrites.find(new LiveFiles(base, io), now).stream().toList();
    return new PendingEvolution(
        base,
        spec.metadata(),
        Stream.concat(columns.changes().stream(), spec.changes().stream()).toList(),
        reason,
        findings);
  }

  /**
   * Applies the column changes. A request repeated after a crash changes nothing: it must not fail,
   * nor swap two names back.
   */
  private static MetadataEdit editColumns(TableMetadata base, Evolution wanted) {
    Optional<LastEvolution> same =
        LastEvolution.of(base.properties()).filter(last -> last.wasMadeBy(wanted, base));
    MetadataEdit unchanged = new MetadataEdit(base, List.of());
    if (same.filter(last -> last.noWriteSince(base)).isPresent()) {
      return unchanged;
    }
    try {
      return SchemaEditor.edit(base, wanted.columns(), wanted.declared());
    } catch (InvalidChangeException e) {
      if (same.isPresent()) {
        return unchanged;
      }
      throw e;
    }
  }
}
