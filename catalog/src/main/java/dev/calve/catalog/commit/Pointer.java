package dev.calve.catalog.commit;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** An Iceberg entry's reference to its current metadata file. */
public final class Pointer {
  public static final String CURRENT = "metadata_location";
  public static final String PREVIOUS = "previous_metadata_location";
  public static final String TABLE_TYPE = "table_type";

  private Pointer() {}

  public static boolean iceberg(Map<String, String> parameters) {
    return "iceberg".equalsIgnoreCase(parameters.get(TABLE_TYPE));
  }

  public static boolean at(Map<String, String> parameters, @Nullable String location) {
    return iceberg(parameters) && location != null && location.equals(parameters.get(CURRENT));
  }

  /** Whether the entry is at the file, or was before later commits. */
  public static boolean reached(Map<String, String> parameters, String location, FileIO io) {
    String current = parameters.get(CURRENT);
    if (!iceberg(parameters) || current == null) {
      return false;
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
