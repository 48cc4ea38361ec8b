package dev.calve.engine.steps.rollback;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.core.table.WriteIds;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.source.LatePartitions;
import dev.calve.engine.source.Ledger;
import dev.calve.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The partitions that a converted table would have as Hive, with those that late writers added.
 *
 * @param inIcebergsFolder the places there to which a running Hive insert followed the entry
 * @param strayFiles whether late files lie where the Hive table would not look for them
 */
record HivePartitions(
    Map<List<String>, Partition> byValues, List<Partition> inIcebergsFolder, boolean strayFiles) {

  static HivePartitions list(
      SourceCatalog catalog,
      Storage storage,
      MigrationRecord record,
      Entry entry,
      Build build,
      Ledger ledger) {
    Instant cutOver =
        record.attempts().named(CalveProperties.CUTOVER, entry.table().properties()).capture().at();
    Map<List<String>, Partition> byValues = new LinkedHashMap<>();
    List<Partition> inIcebergsFolder = new ArrayList<>();
    List<Partition> secondFolders = new ArrayList<>();
    ledger
        .over(
            new LatePartitions(
                catalog,
                storage,
                entry.table(),
                record.location(),
                build.capture(),
                cutOver,
                false),
            build.capture().source())
        .each(
            partition -> {
              if (Locations.within(partition.location(), record.location().iceberg())) {
                inIcebergsFolder.add(partition);
              } else if (!Locations.same(
                  byValues
                      .computeIfAbsent(
                          partition.values(),
                          values -> WriteIds.removeFrom(LatePartitions.registered(partition)))
                      .location(),
                  partition.location())) {
                secondFolders.add(partition);
              }
            });
    return new HivePartitions(
        byValues, inIcebergsFolder, !inIcebergsFolder.isEmpty() || !secondFolders.isEmpty());
  }
}
