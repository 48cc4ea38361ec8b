package dev.calve.engine.steps.rollback;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.observe.Leftovers;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.record.Attempts;
import dev.calve.engine.record.FileMove;
import dev.calve.engine.record.Journal;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.SettlePlan;
import dev.calve.engine.source.FolderSet;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.ConcurrentRequests;
import dev.calve.storage.source.SourceFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * Moves the partitions that a rollback left in its own folder into theirs, while the table is live
 * as Hive: the own folder, which no reader uses, is made a copy of the other, and the partition is
 * then pointed at it.
 */
public record Settlement(
    SourceCatalog catalog, CommitGate gate, CatalogIndex index, Storage storage) {

  public Outcome run(Observed table, Request request) {
    MigrationRecord record = table.record();
    Journal journal = record.journal();
    String unfinished = journal.state().settling();
    if (unfinished != null && !request.dryRun()) {
      carryOut(table, unfinished);
      journal.settling("Finished moving partitions into their own folders.", null, false);
      return new Outcome.Continue(request);
    }
    Leftovers leftovers = Leftovers.of(catalog, storage, record, table.entry().table());
    String id = Attempts.newId();
    Set<Finding> findings = new LinkedHashSet<>();
    SettlePlan plan = plan(table, leftovers, id, findings);
    String work =
        "%s into their own folders, and %s aside"
            .formatted(
                Units.count(plan.relocations().size(), "partition"),
                Units.count(plan.superseded().size(), "superseded file"));
    boolean nothing = plan.relocations().isEmpty() && plan.superseded().isEmpty();
    if (request.dryRun() || nothing) {
      if (!request.dryRun() && findings.isEmpty()) {
        journal.settling(
            "Rolled back to Hive, with every partition in its own folder.", null, true);
      }
      return Outcome.done(
          nothing
              ? "The table is Hive: nothing to " + (findings.isEmpty() ? "do." : "move yet.")
              : "Would move " + work + ".",
          List.copyOf(findings));
    }
    gate.check();
    record.rollbacks().write(id, plan);
    journal.settling("Began to move partitions into their own folders.", id, false);
    boolean undisturbed = carryOut(table, id);
    journal.settling(
        undisturbed
            ? "Moved %s, to %s.".formatted(work, record.location().superseded(id))
            : "A writer changed partitions that were being moved.",
        null,
        undisturbed && findings.isEmpty());
    return undisturbed
        ? new Outcome.Answer(status -> status.adding(List.copyOf(findings)), true)
        : new Outcome.Continue(request);
  }

  private SettlePlan plan(Observed table, Leftovers leftovers, String id, Set<Finding> findings) {
    Source source = Source.of(table.entry().table());
    Map<List<String>, Partition> partitions = partitions(source);
    Map<List<String>, String> folders = new HashMap<>();
    leftovers.displaced().stream()
        .filter(displaced -> partitions.containsKey(displaced.partition().values()))
        .forEach(displaced -> folders.put(displaced.partition().values(), displaced.ownFolder()));
    Map<List<String>, String> obstacles =
        new FolderChecks(index, storage)
            .obstacles(table.name(), folders, partitions, leftovers.root());

    Set<String> superseded =
        leftovers.superseded().stream().map(SourceFile::location).collect(Collectors.toSet());
    FolderSet untouched = new FolderSet();
    List<SettlePlan.Relocation> relocations = new ArrayList<>();
    for (Leftovers.Displaced displaced : leftovers.displaced()) {
      Partition partition = displaced.partition();
      String from = Locations.trimmed(partition.location());
      String to = Locations.trimmed(displaced.ownFolder());
      // The folder of a table with registered partitions has no files of its own.
      boolean hasFiles = partitions.containsKey(partition.values());
      Optional<String> obstacle =
          Optional.ofNullable(obstacles.get(partition.values()))
              .or(
                  () ->
                      hasFiles
                          ? doubtAbout(displaced, superseded, leftovers.since())
                          : Optional.empty());
      if (obstacle.isPresent()) {
        findings.add(FolderChecks.finding(obstacle.get(), from));
        untouched.add(to);
        continue;
      }
      relocations.add(
          new SettlePlan.Relocation(
              partition.values(),
              from,
              to,
              hasFiles
                  ? dataFiles(from).stream()
                      .map(file -> FileMove.of(file, copyOf(file, from, to, id)))
                      .toList()
                  : List.of()));
    }

    FolderSet rest = new FolderSet();
    leftovers.superseded().stream()
        .filter(file -> !untouched.holds(file.location()))
        .forEach(file -> rest.add(file.folder()));
    Map<TableName, FolderSet> readers =
        superseded.isEmpty() ? Map.of() : index.likelyReadersOf(rest, table.name());
    List<FileMove> aside = new ArrayList<>();
    for (SourceFile file : leftovers.superseded()) {
      Optional<TableName> reader = FolderChecks.readerOf(file.location(), readers);
      if (reader.isPresent()) {
        findings.add(
            Finding.warning(
                Code.ROLLBACK_UNSETTLED,
                "Superseded files stay in the table's folders, because the table %s reads them too. If their partition is added again, deleted rows return."
                    .formatted(reader.get()),
                "Give that table files of its own, then run calve rollback again."));
      } else if (!untouched.holds(file.location())) {
        aside.add(
            FileMove.of(
                file, table.record().location().superseded(id, leftovers.root(), file.location())));
      }
    }
    return new SettlePlan(aside, relocations);
  }

  /**
   * Files that a job has added to the own folder become visible, as they would have without the
   * rollback. Anything else there is for a person to judge.
   */
  private Optional<String> doubtAbout(
      Leftovers.Displaced displaced, Set<String> superseded, Instant since) {
    List<StoredFile> all = dataFiles(displaced.ownFolder());
    List<StoredFile> others =
        all.stream().filter(file -> !superseded.contains(file.location())).toList();
    if (others.stream().anyMatch(file -> file.modifiedMillis() < since.toEpochMilli())) {
      return Optional.of(displaced.ownFolder() + " holds files that are not the table's");
    }
    return displaced.hadFiles() && !others.isEmpty() && others.size() == all.size()
        ? Optional.of(
            "a job has replaced the files in %s, and either folder may hold the right rows"
                .formatted(displaced.ownFolder()))
        : Optional.empty();
  }

  /**
   * Returns false if a writer changed a partition while it was copied. Each part can be repeated.
   */
  private boolean carryOut(Observed table, String id) {
    SettlePlan plan = table.record().rollbacks().readSettlePlan(id);
    ConcurrentRequests.map(
            plan.superseded().iterator(),
            FileMove::from,
            file -> file.waiting(storage) && storage.move(file.from(), file.to()))
        .forEachRemaining(moved -> {});
    Map<List<String>, String> before = locations(table.name());
    List<SettlePlan.Relocation> copied = new ArrayList<>();
    for (SettlePlan.Relocation relocation : plan.relocations()) {
      if (relocation.startsAt(before)) {
        table.record().journal().requireCurrent();
        storage.createFolderLike(relocation.to(), relocation.from());
        ConcurrentRequests.map(relocation.copies().iterator(), FileMove::from, this::copy)
            .forEachRemaining(done -> {});
        copied.add(relocation);
      }
    }

    Map<List<String>, String> now = locations(table.name());
    HiveTable hive = table.entry().table();
    List<Partition> moved =
        copied.stream()
            .filter(relocation -> relocation.startsAt(now) && quiet(relocation))
            .map(
                relocation ->
                    new Partition(relocation.values(), relocation.to(), hive.layout(), Map.of()))
            .toList();
    List<Partition> partitions =
        moved.stream().filter(partition -> !partition.values().isEmpty()).toList();
    if (!partitions.isEmpty()) {
      gate.relocatePartitions(table.entry(), partitions);
    }
    moved.stream()
        .filter(partition -> partition.values().isEmpty())
        .forEach(whole -> gate.relocate(table.entry(), hive.at(whole.location())));

    Map<List<String>, String> after = locations(table.name());
    boolean undisturbed = true;
    for (SettlePlan.Relocation relocation : plan.relocations()) {
      if (Locations.same(after.getOrDefault(relocation.values(), ""), relocation.to())) {
        followLateWrite(table, relocation, id);
      } else {
        relocation.copies().forEach(copy -> storage.delete(copy.to()));
        undisturbed = false;
      }
    }
    return undisturbed;
  }

  private FileMove copy(FileMove file) {
    if (file.waiting(storage)) {
      storage.copy(file.from(), file.to());
    }
    return file;
  }

  /** Whether the rollback's folder still holds just the files that were copied. */
  private boolean quiet(SettlePlan.Relocation relocation) {
    return lateFiles(relocation).isEmpty()
        && relocation.copies().stream().allMatch(file -> file.waiting(storage));
  }

  /**
   * Repeats in the own folder what a writer did that was running when the partition was pointed
   * there.
   */
  private void followLateWrite(Observed table, SettlePlan.Relocation relocation, String id) {
    List<StoredFile> late =
        relocation.values().isEmpty() && Source.of(table.entry().table()).registersPartitions()
            ? List.of()
            : lateFiles(relocation);
    if (!late.isEmpty()) {
      relocation.copies().stream()
          .filter(overwritten -> !overwritten.waiting(storage))
          .forEach(
              copy ->
                  storage.move(
                      copy.to(),
                      table.record().location().superseded(id, relocation.to(), copy.to())));
      late.forEach(
          file ->
              storage.move(
                  file.location(), copyOf(file, relocation.from(), relocation.to(), id + "-late")));
    }
  }

  private List<StoredFile> lateFiles(SettlePlan.Relocation relocation) {
    Map<String, FileMove> planned = new HashMap<>();
    relocation.copies().forEach(file -> planned.put(file.from(), file));
    return dataFiles(relocation.from()).stream()
        .filter(
            file -> {
              FileMove same = planned.get(file.location());
              return same == null || !file.is(same.size(), same.modifiedMillis());
            })
        .toList();
  }

  /** A name that no other file has, with the extension that tells its codec. */
  private static String copyOf(StoredFile file, String from, String to, String id) {
    String location = file.location();
    return to
        + location.substring(from.length(), location.lastIndexOf('/'))
        + "/settled-"
        + id
        + "-"
        + file.name();
  }

  private List<StoredFile> dataFiles(String folder) {
    return FolderChecks.dataFiles(storage, folder);
  }

  /**
   * The partitions whose folders hold the rows. Where readers find them by name, that is the
   * table's folder.
   */
  private Map<List<String>, Partition> partitions(Source source) {
    Map<List<String>, Partition> partitions = new HashMap<>();
    (source.registersPartitions()
            ? Partitions.of(catalog, storage, source)
            : Partitions.of(List.of(source.whole())))
        .each(partition -> partitions.put(partition.values(), partition));
    return partitions;
  }

  /** Where each partition lies now, and without values the table. */
  private Map<List<String>, String> locations(TableName name) {
    Source source =
        catalog
            .find(name)
            .map(Entry::table)
            .filter(table -> !table.iceberg())
            .map(Source::of)
            .orElseThrow(
                () ->
                    new CommitFailedException(
                        "The catalog entry of %s was changed by someone else.", name));
    Map<List<String>, String> locations = new HashMap<>(Map.of(List.of(), source.location()));
    partitions(source).forEach((values, partition) -> locations.put(values, partition.location()));
    return locations;
  }
}
