package dev.calve.storage.source;

import dev.calve.core.table.WriteIds;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The folders of a transactional partition that a reader with some write ids reads: the newest
 * valid base, and the deltas above it that no wider one covers.
 *
 * @param deltas each with the write ids in its range whose rows do not count
 * @param outrun a base that has replaced what these write ids need, or may have
 */
record AcidState(
    @Nullable AcidFolder base, Map<AcidFolder, List<Long>> deltas, @Nullable AcidFolder outrun) {

  /** {@code compacted} says whether a compaction wrote a base, rather than an overwrite. */
  static AcidState of(Collection<AcidFolder> all, WriteIds ids, Predicate<AcidFolder> compacted) {
    List<AcidFolder> visible =
        all.stream()
            .filter(
                folder -> folder.compaction() == 0 || ids.transactionCommitted(folder.compaction()))
            .sorted(
                Comparator.comparingLong(AcidFolder::first)
                    .thenComparing(AcidFolder::last, Comparator.reverseOrder())
                    .thenComparing(AcidFolder::compaction, Comparator.reverseOrder())
                    .thenComparingInt(AcidFolder::statement))
            .toList();
    AcidFolder base = null;
    AcidFolder invalid = null;
    for (AcidFolder folder : visible) {
      if (folder.kind() == AcidFolder.Kind.BASE) {
        if (!(compacted.test(folder)
            ? ids.settledUpTo(folder.last())
            : ids.committed(folder.last()))) {
          invalid = folder;
        } else if (base == null || folder.last() > base.last()) {
          base = folder;
        }
      }
    }
    Map<AcidFolder, List<Long>> deltas =
        deltas(visible, ids, base == null ? 0 : Math.max(0, base.last()));
    boolean outrun =
        base == null
            && invalid != null
            && (compacted.test(invalid) || (invalid.last() > ids.last() && deltas.isEmpty()));
    return new AcidState(base, deltas, outrun ? invalid : null);
  }

  private static Map<AcidFolder, List<Long>> deltas(
      List<AcidFolder> sorted, WriteIds ids, long base) {
    Map<AcidFolder, List<Long>> deltas = new LinkedHashMap<>();
    long covered = base;
    AcidFolder leader = null;
    List<Long> skipped = List.of();
    for (AcidFolder folder : sorted) {
      if (folder.kind() == AcidFolder.Kind.BASE) {
        continue;
      }
      if (folder.last() > covered) {
        long from = covered;
        List<Long> invalid =
            LongStream.rangeClosed(folder.first(), folder.last())
                .filter(id -> id <= from || !ids.committed(id))
                .boxed()
                .toList();
        if (invalid.size() <= folder.last() - folder.first()) {
          leader = folder;
          skipped = invalid;
          covered = folder.last();
        }
      }
      if (leader != null && sameWrite(leader, folder)) {
        deltas.put(folder, skipped);
      }
    }
    return deltas;
  }

  /** One write has a folder for each statement, and one compaction a delta and a delete delta. */
  private static boolean sameWrite(AcidFolder one, AcidFolder other) {
    return one.first() == other.first()
        && one.last() == other.last()
        && one.compaction() == other.compaction()
        && (one.statement() < 0) == (other.statement() < 0);
  }
}
