package dev.calve.engine.rollback;

import dev.calve.catalog.Catalog;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.Mirror;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.cutover.Converted;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.Standing;
import dev.calve.engine.watch.Watch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;

/** Gives up the way back, and hands the files to Iceberg's maintenance. */
public record Finalization(Work work, Converted table) {

  public TableStatus run(Supplier<TableStatus> status) {
    if (!table.finalized()) {
      List<Finding> findings = new ArrayList<>(Watch.findings(table, table.drift()));
      findings.removeIf(
          finding -> finding.code() != Code.LATE_FILES && finding.code() != Code.MISSING_FILES);
      findings.addAll(sharers());
      Blocked.unlessAccepted(findings, work.options());
    }
    if (work.request().dryRun()) {
      return status
          .get()
          .withSummary("Would give up the way back, and let Iceberg's maintenance own the files.");
    }
    if (!table.finalized()) {
      Transaction transaction =
          new BaseTable(table.operations(), work.table().toString()).newTransaction();
      if (table.metadata().ref(Mirror.TAG) != null) {
        transaction.manageSnapshots().removeTag(Mirror.TAG).commit();
      }
      transaction
          .updateProperties()
          .set(TableProperties.GC_ENABLED, "true")
          .set(Marks.FINALIZED, Instant.now().toString())
          .commit();
      transaction.commitTransaction();
    }
    if (table.record().journal().standing().cutover() == null) {
      return status.get().withSummary("Already finalized: nothing to do.");
    }
    work.catalog().replacePartitions(table.build().capture().entry(), List.of());
    table
        .record()
        .journal()
        .add(Phase.FINALIZED, "Finalized: Iceberg owns the files.", Standing::released);
    return status.get();
  }

  /** Other entries whose folders overlap this table's, and which Iceberg's clean-up would rob. */
  private List<Finding> sharers() {
    Source source = table.build().capture().source();
    TreeSet<String> folders = new TreeSet<>(Set.of(Locations.canonical(source.location()) + "/"));
    Partitions.of(work.storage(), table.build().capture())
        .pages(
            page ->
                page.stream()
                    .map(Partition::location)
                    .filter(
                        location ->
                            !location.isEmpty() && !Locations.within(location, source.location()))
                    .forEach(location -> folders.add(Locations.canonical(location) + "/")));
    Catalog catalog = work.catalog();
    return catalog.databases().stream()
        .flatMap(database -> catalog.tables(database).stream())
        .filter(name -> !name.equals(work.table()))
        .flatMap(name -> catalog.find(name).stream())
        .filter(other -> shares(other.table(), folders))
        .map(
            other ->
                Finding.blocker(
                    Code.FILES_SHARED,
                    "The table %s reads the same files, which Iceberg's maintenance would delete."
                        .formatted(other.table().name()),
                    "Drop that table without its data, or give it files of its own."))
        .toList();
  }

  private boolean shares(HiveTable other, TreeSet<String> folders) {
    try {
      return !other.view() && overlaps(foldersOf(other), folders);
    } catch (CalveException e) {
      if (e.kind() == CalveException.Kind.NOT_FOUND) {
        return false;
      }
      throw e;
    }
  }

  /** A snapshot has none of its own: its Hive table is in the catalog too. */
  private Partitions foldersOf(HiveTable other) {
    if (other.iceberg()) {
      return MigrationRecord.of(work, other)
          .filter(record -> Marks.converted(other))
          .flatMap(
              record -> record.attempts().find(other.properties().getOrDefault(Marks.CUTOVER, "")))
          .map(build -> Partitions.of(work.storage(), build.capture()))
          .orElse(Partitions.of(List.of()));
    }
    Source source = Source.of(other);
    return source.discoversPartitions()
        ? Partitions.of(List.of(source.whole()))
        : Partitions.of(work.catalog(), work.storage(), source);
  }

  private static boolean overlaps(Partitions partitions, TreeSet<String> folders) {
    AtomicBoolean found = new AtomicBoolean();
    partitions.pages(
        page ->
            found.compareAndSet(
                false,
                page.stream().anyMatch(partition -> overlaps(partition.location(), folders))));
    return found.get();
  }

  private static boolean overlaps(String location, TreeSet<String> folders) {
    String folder = Locations.canonical(location) + "/";
    String above = folders.floor(folder);
    String below = folders.ceiling(folder);
    return !location.isEmpty()
        && ((above != null && folder.startsWith(above))
            || (below != null && below.startsWith(folder)));
  }
}
