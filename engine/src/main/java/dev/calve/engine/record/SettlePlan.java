package dev.calve.engine.record;

import dev.calve.core.table.Locations;
import java.util.List;
import java.util.Map;

/**
 * How the partitions of a Hive table get from a rollback's folder into their own.
 *
 * @param superseded the old source files to move aside
 */
public record SettlePlan(List<FileMove> superseded, List<Relocation> relocations) {
  /**
   * One partition, or without values the table's own folder.
   *
   * @param copies its files in the rollback's folder, to copy into its own
   */
  public record Relocation(List<String> values, String from, String to, List<FileMove> copies) {
    /** Whether it is still in the rollback's folder, by these locations of partitions. */
    public boolean startsAt(Map<List<String>, String> locations) {
      return Locations.same(locations.getOrDefault(values, ""), from);
    }
  }
}
