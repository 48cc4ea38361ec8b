package dev.calve.service.store;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The last listing of a converted table's files. It is stored as JSON.
 *
 * @param sequence the position of the table's journal at that time
 * @param files how many source files the table has
 * @param findings all the table's findings if the listing found any, and otherwise none
 * @param next when to list again for an event that came too soon after this listing
 */
public record LastListing(
    Instant at, long sequence, long files, List<Finding> findings, @Nullable Instant next) {
  private static final Set<Code> FROM_LISTING =
      Set.of(Code.LATE_FILES, Code.MISSING_FILES, Code.PARTITION_DOUBLED, Code.FEED_OVERWRITTEN);

  /**
   * Null unless the table is converted, or is finalized and {@code fed}: the others need no
   * listing.
   */
  public static @Nullable LastListing of(TableStatus listed, Instant at, boolean fed) {
    boolean found = listed.findings().stream().map(Finding::code).anyMatch(FROM_LISTING::contains);
    return listed.phase() == Phase.CONVERTED || fed
        ? new LastListing(
            at,
            listed.sequence(),
            listed.plan() == null ? 0 : listed.plan().files(),
            found ? listed.findings() : List.of(),
            null)
        : null;
  }

  /** Adds the findings to a status made without a listing. Empty if calve has changed the table. */
  public Optional<TableStatus> complete(TableStatus unlisted) {
    List<Finding> all =
        Stream.concat(findings.stream(), unlisted.findings().stream()).distinct().toList();
    return (unlisted.phase() == Phase.CONVERTED || unlisted.phase() == Phase.FINALIZED)
            && unlisted.sequence() == sequence
        ? Optional.of(unlisted.withFindings(all))
        : Optional.empty();
  }
}
