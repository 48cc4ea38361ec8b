package dev.calve.engine.record;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Plan;
import dev.calve.storage.Storage;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import dev.calve.storage.source.ListingDigest;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * A finished attempt: verified Iceberg metadata for a Hive table, and how it came about.
 *
 * @param parent the build that this one went on from
 * @param pages how many of the capture's pages the metadata covers
 * @param change what it did, in words
 */
public record Build(
    String id,
    @Nullable String parent,
    Capture capture,
    int pages,
    Options options,
    @JsonProperty("mirror") StagedMetadata staged,
    Plan plan,
    List<Finding> findings,
    Evidence evidence,
    String change) {

  public TableMetadata metadata(Storage storage) {
    return TableMetadataParser.read(storage.io(), staged.metadata());
  }

  /**
   * Whether its inventory has grown since the table was finalized, beyond what its metadata holds.
   */
  public boolean fed() {
    return ListingDigest.filesOf(staged.listing()) != evidence.files();
  }

  public void eachSourceFile(Storage storage, Consumer<InventoryEntry> visitor) {
    staged.inventory().forEach(page -> InventoryPages.read(storage, page).forEach(visitor));
  }

  /** A build that follows this one, and differs only in these. */
  public Build with(String nextId, Capture nextCapture, StagedMetadata nextStaged) {
    return new Build(
        nextId,
        id,
        nextCapture,
        nextCapture.partitions().size(),
        options,
        nextStaged,
        plan,
        findings,
        evidence,
        change);
  }

  /**
   * The options of a build that goes on from this one. A request may allow and check more, but
   * values keep their meaning.
   */
  public Options continuing(Options now) {
    return new Options(
        options.allowRewrite() || now.allowRewrite(),
        options.verify() == VerifyLevel.FULL ? VerifyLevel.FULL : now.verify(),
        Stream.concat(options.accept().stream(), now.accept().stream()).collect(Collectors.toSet()),
        options.timestamps(),
        options.sourceZone(),
        options.calendar() == Calendar.AUTO ? now.calendar() : options.calendar(),
        options.root(),
        options.rewriteAll() || now.rewriteAll(),
        now.orTarget(options.target()).target());
  }
}
