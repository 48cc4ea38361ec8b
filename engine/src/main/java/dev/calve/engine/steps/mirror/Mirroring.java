package dev.calve.engine.steps.mirror;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.RestoreJob;
import dev.calve.core.request.Request;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.api.Waits;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.HiveKeys;
import dev.calve.engine.observe.MirrorTable;
import dev.calve.engine.record.Attempts;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.MirrorFiles;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * {@code mirror}: makes a plain Hive table equal to a converted one. Changed partitions are written
 * into new folders, and the catalog is then pointed at those, so no reader sees a part of one.
 */
public record Mirroring(
    SourceCatalog catalog,
    CommitGate gate,
    Storage storage,
    SparkJobs jobs,
    Clock clock,
    ProgressListener listener) {

  public Outcome run(ConvertedTable observed, Request request) {
    MigrationRecord record = observed.record();
    TableName name = name(observed, request);
    Optional<MirrorTable> mirror =
        catalog
            .find(name)
            .map(entry -> MirrorTable.of(entry, record).orElseThrow(() -> taken(name)));
    // Read after the mirror, so that it is no older than what another run has put there.
    ConvertedTable table = observed.reloaded(catalog, storage);
    HiveTable definition = MirrorDefinition.of(storage, table, name);
    mirror.ifPresent(found -> requireSameKeys(found, definition));
    List<Partition> registered = mirror.map(this::partitions).orElse(List.of());
    HiveKeys keys = HiveKeys.of(table.metadata(), Source.of(definition));
    MirrorPlan plan =
        new MirrorPlan(
            storage,
            keys,
            registered,
            mirror.flatMap(
                found -> record.mirrors().covered(found.id(), found.property(MirrorTable.RUN))));
    if (request.dryRun()) {
      return Outcome.done(
          "Would %s the mirror %s, from %s (%s)."
              .formatted(
                  mirror.isEmpty() ? "create" : "update",
                  name,
                  Units.count(plan.files().size(), "file"),
                  Units.bytes(plan.bytes())));
    }
    String id = link(record, name, mirror);
    if (plan.files().isEmpty()
        && plan.outdated().isEmpty()
        && mirror.filter(found -> found.holds(table.metadata())).isPresent()) {
      return Outcome.done("The mirror %s is up to date: nothing to do.".formatted(name));
    }
    String run = Attempts.newId();
    String folder = record.mirrors().folder(id) + "/" + run;
    record.mirrors().retire(id, run, List.of(folder));
    storage.createFolderLike(folder, table.build().capture().source().location());
    Map<List<String>, Partition> written;
    try {
      written = write(table, definition, keys, plan, registered, folder);
    } catch (BlockedException | CalveException stopped) {
      Waits.evenIfCancelled(() -> record.mirrors().delete(id, folder));
      throw stopped;
    }
    new MirrorCommit(catalog, gate, table, definition, id, run)
        .publish(mirror, plan, written, clock);
    long dropped =
        plan.outdated().stream().filter(old -> !written.containsKey(old.values())).count();
    return Outcome.done(
        definition.partitionKeys().isEmpty()
            ? "Mirrored as %s.".formatted(name)
            : "Mirrored as %s: wrote %s, dropped %d and kept %d."
                .formatted(
                    name, Units.count(written.size(), "partition"), dropped, plan.kept().size()));
  }

  private TableName name(ConvertedTable table, Request request) {
    TableName asked = request.lifecycle().mirrorName(table.name());
    TableName name = MirrorTable.find(catalog, table.record()).map(MirrorTable::name).orElse(asked);
    if (request.lifecycle().as() != null && !name.equals(asked)) {
      throw BlockedException.by(
          Code.CANNOT_MIRROR,
          "The table has the mirror %s, and can have only one.".formatted(name),
          "Leave out --as, or drop that mirror first.");
    }
    if (!name.database().equals(table.name().database())
        && catalog.databases().stream().noneMatch(name.database()::equalsIgnoreCase)) {
      throw CalveException.notFound(
          "There is no database %s in the catalog.".formatted(name.database()));
    }
    return name;
  }

  private static BlockedException taken(TableName name) {
    return BlockedException.by(
        Code.NAME_TAKEN,
        "%s exists, and is not this table's mirror.".formatted(name),
        "Give the mirror another name, with --as.");
  }

  private static void requireSameKeys(MirrorTable mirror, HiveTable definition) {
    Function<HiveTable, List<String>> keys =
        table -> table.partitionKeys().stream().map(key -> key.name() + " " + key.type()).toList();
    if (!keys.apply(mirror.entry().table()).equals(keys.apply(definition))) {
      throw BlockedException.by(
          Code.CANNOT_MIRROR,
          "The partition keys of %s would have to change, which Hive does not allow."
              .formatted(mirror.name()),
          "Drop the mirror, and ask again.");
    }
  }

  /** Notes the mirror in the record, and returns its id. */
  private static String link(MigrationRecord record, TableName name, Optional<MirrorTable> mirror) {
    Optional<MirrorFiles.Link> known = record.mirrors().link();
    String id =
        mirror
            .map(MirrorTable::id)
            .or(() -> known.filter(link -> !link.created()).map(MirrorFiles.Link::id))
            .orElseGet(Attempts::newId);
    MirrorFiles.Link link = new MirrorFiles.Link(name, id, mirror.isPresent());
    if (!known.equals(Optional.of(link))) {
      record.mirrors().link(link);
    }
    return id;
  }

  /** A table without keys has one, which carries the table's properties. */
  private List<Partition> partitions(MirrorTable mirror) {
    HiveTable table = mirror.entry().table();
    if (table.partitionKeys().isEmpty()) {
      return List.of(
          new Partition(
              List.of(),
              Source.of(table).location(),
              table.layout(),
              Map.of(MirrorPlan.DIGEST, mirror.property(MirrorPlan.DIGEST))));
    }
    List<Partition> all = new ArrayList<>();
    catalog.partitions(table, all::addAll);
    return all;
  }

  /** Has the plan's files written in Hive's format, and returns the partitions that are new. */
  private Map<List<String>, Partition> write(
      ConvertedTable table,
      HiveTable definition,
      HiveKeys keys,
      MirrorPlan plan,
      List<Partition> registered,
      String folder) {
    Map<List<String>, Partition> written = new LinkedHashMap<>();
    List<String> files = plan.files();
    if (files.isEmpty()) {
      return written;
    }
    String scratch = jobs.scratchFolder();
    RestoreJob.Result result;
    try {
      result =
          jobs.run(
              new RestoreJob(
                  definition.at(folder),
                  table.build().options(),
                  catalog.readByAthena(),
                  table.metadata().metadataFileLocation(),
                  files,
                  spellings(table, keys, registered).write(storage, scratch),
                  folder),
              new Workload(plan.outdated().size(), files.size(), plan.bytes()),
              listener);
    } finally {
      Waits.evenIfCancelled(() -> storage.delete(scratch));
    }
    result.findings().stream()
        .filter(Finding::blocks)
        .findFirst()
        .ifPresent(
            blocker -> {
              throw MirrorDefinition.refusal(blocker.message());
            });
    Set<String> wanted = new HashSet<>();
    Set<String> unwanted = new HashSet<>();
    for (RestoreJob.Written file : result.written()) {
      String location = folder + "/" + file.path();
      String parent = location.substring(0, location.lastIndexOf('/'));
      if (plan.kept().containsKey(file.values())) {
        // A file that spans partitions also has rows of some that have not changed.
        unwanted.add(parent);
      } else {
        wanted.add(location);
        written.computeIfAbsent(
            file.values(),
            values ->
                new Partition(
                    values, parent, definition.at(parent).layout(), plan.propertiesOf(values)));
      }
    }
    unwanted.forEach(storage::delete);
    // A task that Spark ran twice has left a second file, whose rows would be read twice.
    List<StoredFile> found = new ArrayList<>();
    storage.walk(folder, found::add);
    found.stream()
        .filter(
            file ->
                !file.folder() && !file.name().startsWith(".") && !wanted.contains(file.location()))
        .forEach(file -> storage.delete(file.location()));
    return written;
  }

  /** Sensors ask for a partition by its old spelling, such as month=01. A string has only one. */
  private Partitions spellings(ConvertedTable table, HiveKeys keys, List<Partition> registered) {
    List<Partition> known = new ArrayList<>();
    if (keys.declared().stream().anyMatch(key -> key.type().kind() != HiveType.Kind.STRING)) {
      known.addAll(registered);
      Partitions.of(storage, table.build().capture()).each(known::add);
      known.removeIf(partition -> keys.parse(partition.values()).isEmpty());
    }
    return Partitions.of(known);
  }
}
