package dev.calve.engine.steps.mirror;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.PartitionRows;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.MirrorTable;
import dev.calve.engine.record.MirrorFiles;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.steps.CommitGate;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One run's writes to the catalog. Each is guarded by the mirror's entry as the run last saw it.
 */
record MirrorCommit(
    SourceCatalog catalog,
    CommitGate gate,
    ConvertedTable table,
    HiveTable definition,
    String id,
    String run) {

  void publish(
      Optional<MirrorTable> mirror,
      MirrorPlan plan,
      Map<List<String>, Partition> written,
      Clock clock) {
    MirrorFiles files = table.record().mirrors();
    String folder = files.folder(id) + "/" + run;
    List<Partition> partitions = new ArrayList<>(plan.kept().values());
    partitions.addAll(written.values());
    if (definition.partitionKeys().isEmpty() && partitions.isEmpty()) {
      partitions.add(new Partition(List.of(), folder, definition.layout(), plan.propertiesOfAll()));
    }
    List<String> retired = new ArrayList<>(locations(plan.outdated()));
    files.retire(
        id,
        run,
        Stream.of(retired, locations(written.values()), List.of(folder))
            .flatMap(List::stream)
            .toList());
    files.cover(id, run, plan.covered(partitions));

    if (definition.partitionKeys().isEmpty()) {
      Partition whole = partitions.get(0);
      Map<String, String> marks = new HashMap<>(whole.properties());
      marks.putAll(MirrorTable.finished(table.metadata(), run));
      define(mirror.map(MirrorTable::entry), whole.location(), marks);
    } else {
      replacePartitions(mirror, partitions);
    }

    if (partitions.stream()
        .noneMatch(partition -> Locations.within(partition.location(), folder))) {
      retired.add(folder);
    }
    files.retire(id, run, retired);
    mirror.ifPresent(found -> files.uncover(id, found.property(MirrorTable.RUN)));
    files.sweep(id, locations(partitions), clock.instant());
  }

  private void replacePartitions(Optional<MirrorTable> mirror, List<Partition> partitions) {
    String location = table.record().mirrors().folder(id) + "/table";
    Optional<Entry> before = mirror.map(MirrorTable::entry);
    // A partition that is missing for a moment is better than one read under the wrong columns.
    before
        .filter(entry -> !MirrorDefinition.onlyAddsColumns(entry.table(), definition))
        .ifPresent(entry -> gate.replacePartitions(entry, entry, List.of()));
    Map<String, String> claim = new HashMap<>(mirror.map(MirrorTable::progress).orElse(Map.of()));
    claim.put(MirrorTable.WRITING, run);
    define(before, location, claim);
    Entry claimed =
        catalog
            .find(definition.name())
            .filter(entry -> run.equals(entry.table().properties().get(MirrorTable.WRITING)))
            .orElseThrow(() -> GuardedUpdate.changed(definition.name()));
    gate.replacePartitions(claimed, claimed, PartitionRows.batches(partitions, Partitions.PAGE));
    define(Optional.of(claimed), location, MirrorTable.finished(table.metadata(), run));
  }

  private void define(Optional<Entry> expected, String location, Map<String, String> marks) {
    Map<String, String> properties = new TreeMap<>(definition.properties());
    properties.putAll(marks);
    HiveTable marked = definition.at(location).withProperties(properties);
    if (expected.isPresent()) {
      gate.alter(expected.get(), marked);
    } else {
      gate.recreate(table.build().capture().entry(), marked);
      table.record().mirrors().link(new MirrorFiles.Link(definition.name(), id, true));
    }
  }

  private static List<String> locations(Collection<Partition> partitions) {
    return partitions.stream().map(Partition::location).toList();
  }
}
