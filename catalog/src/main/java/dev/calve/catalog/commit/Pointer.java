package dev.calve.catalog.commit;

import static java.util.Objects.requireNonNull;

import dev.calve.core.table.HiveTable;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** An Iceberg entry's reference to its current metadata file. */
public final class Pointer {
  public static final String CURRENT = "metadata_location";
  public static final String PREVIOUS = "previous_metadata_location";
  public static final String TABLE_TYPE = "table_type";

  /** The REST catalog to which the table has moved. The entry then has no metadata file. */
  public static final String TARGET = "calve.moved-to";

  /** While a table is between the two catalogs: the metadata file with which it left one. */
  public static final String IN_TRANSIT = "calve.in-transit";

  /** Stands for the metadata file in the guarded update that takes it away. */
  public static final String NOWHERE = "moved";

  private Pointer() {}

  public static Optional<String> target(HiveTable table) {
    return Optional.ofNullable(table.properties().get(TARGET)).filter(url -> table.iceberg());
  }

  /** Whether an entry still points where it did: at a metadata file, or to another catalog. */
  static boolean same(Map<String, String> expected, Map<String, String> found) {
    return expected.containsKey(TARGET)
        ? iceberg(found)
            && Stream.of(CURRENT, TARGET, IN_TRANSIT)
                .allMatch(key -> Objects.equals(expected.get(key), found.get(key)))
        : at(found, expected.get(CURRENT));
  }

  public static boolean iceberg(Map<String, String> parameters) {
    return "iceberg".equalsIgnoreCase(parameters.get(TABLE_TYPE));
  }

  public static boolean at(Map<String, String> parameters, @Nullable String location) {
    return iceberg(parameters) && location != null && location.equals(parameters.get(CURRENT));
  }

  /** Whether the entry is at the file, or was before later commits. */
  public static boolean reached(Map<String, String> parameters, String location, FileIO io) {
    String current = parameters.get(CURRENT);
    if (!iceberg(parameters) || current == null || current.equals(NOWHERE)) {
      return iceberg(parameters) && location.equals(current);
    }
    return current.equals(location)
        || TableMetadataParser.read(io, current).previousFiles().stream()
            .anyMatch(earlier -> earlier.file().equals(location));
  }

  /** Points the parameters at a file. */
  public static void move(Map<String, String> parameters, String location) {
    String previous = iceberg(parameters) ? parameters.get(CURRENT) : null;
    parameters.remove(PREVIOUS);
    if (previous != null) {
      parameters.put(PREVIOUS, previous);
    }
    parameters.put(TABLE_TYPE, "ICEBERG");
    parameters.put(CURRENT, location);
  }

  public static String of(TableMetadata staged) {
    return requireNonNull(staged.metadataFileLocation(), "The staged metadata has no location.");
  }
}
