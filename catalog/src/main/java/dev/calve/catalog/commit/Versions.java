package dev.calve.catalog.commit;

import dev.calve.catalog.api.Entry;
import dev.calve.core.Json;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.View;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Fingerprints of definitions. */
public final class Versions {
  private Versions() {}

  /**
   * An entry's version.
   *
   * @param created tells a table from an earlier one of the same name and definition
   */
  public static String of(HiveTable table, long created) {
    return digest(
        Arrays.asList(
            created,
            table.type(),
            table.owner(),
            table.location(),
            table.layout(),
            table.partitionKeys(),
            Parameters.defining(table.properties())));
  }

  static String of(Partition partition) {
    return digest(List.of(partition.location(), partition.layout(), partition.properties()));
  }

  /** Whether an entry is the Hive definition, as far as a catalog leaves one unchanged. */
  public static boolean shows(HiveTable entry, HiveTable definition) {
    return !entry.iceberg() && path(entry).equals(path(definition));
  }

  /** Whether an entry has the definition's folder, and exactly its defining properties. */
  public static boolean altered(HiveTable entry, HiveTable definition) {
    return shows(entry, definition)
        && Parameters.defining(entry.properties())
            .equals(Parameters.defining(definition.properties()));
  }

  /** Whether two readings of a view have the same texts and definition. */
  public static boolean same(View one, View other) {
    return one.originalText().equals(other.originalText())
        && one.expandedText().equals(other.expandedText())
        && of(one.entry(), 0).equals(of(other.entry(), 0));
  }

  /** Whether an entry has the definition's folder and {@code path}. */
  public static boolean relocated(HiveTable entry, HiveTable definition) {
    Map<String, String> serde = entry.layout().serdeProperties();
    return shows(entry, definition)
        && serde.equals(Parameters.withPath(serde, definition.layout()));
  }

  /** The guard of a write: an Iceberg entry's metadata file, or a Hive entry's version. */
  public static boolean unchanged(Entry expected, HiveTable found, long created) {
    return expected.table().iceberg()
        ? Pointer.same(expected.table().properties(), found.properties())
        : of(found, created).equals(expected.version());
  }

  private static String path(HiveTable table) {
    return table.location().replaceFirst("^\\w+:(//[^/]*)?", "").replaceFirst("/+$", "");
  }

  private static String digest(Object value) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(Json.bytes(value)), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
