package dev.calve.e2e.catalogs;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Lake;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Carries a table that Spark made on the shared metastore to other storage. */
final class Copies {
  private static final Storage LOCAL = Storages.open(Map.of(), Map.of());

  /** The table and its partitions, at their new place. */
  record Copy(Entry original, HiveTable table, List<Partition> partitions) {}

  private Copies() {}

  static Copy of(String table, TableName name, String location, Storage storage) {
    try (Catalog lake = Catalogs.open(Lake.metastore().uri(), Map.of(), Map.of(), LOCAL)) {
      Entry entry = lake.find(TableName.parse(table)).orElseThrow();
      HiveTable source = entry.table();
      UnaryOperator<String> moved = place -> location + place.substring(source.location().length());
      LOCAL.walk(
          source.location(),
          file -> {
            if (!file.folder() && !file.name().endsWith(".crc")) {
              storage.write(
                  moved.apply(file.location()), LOCAL.read(file.location()).orElseThrow());
            }
          });
      List<Partition> partitions = new ArrayList<>();
      lake.partitions(
          source,
          page ->
              page.forEach(
                  row ->
                      partitions.add(
                          new Partition(
                              row.values(), moved.apply(row.location()), row.layout(), Map.of()))));
      Map<String, String> properties = new TreeMap<>(source.properties());
      properties.put("EXTERNAL", "TRUE");
      return new Copy(
          entry,
          new HiveTable(
              name,
              "EXTERNAL_TABLE",
              false,
              source.owner(),
              location,
              source.layout(),
              source.partitionKeys(),
              properties),
          partitions);
    }
  }
}
