package dev.calve.catalog.commit;

import dev.calve.core.Json;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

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
