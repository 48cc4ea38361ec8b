package dev.calve.catalog.glue;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.table.HiveTable;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;

/**
 * Trino's commits to Glue replace all of an entry's parameters. calve's own, by which a table finds
 * its record, are then read from the Iceberg metadata.
 */
final class LostParameters {
  private static final String RECORD = "calve.record";
  private static final String CUTOVER = "calve.cutover";
  private static final Pattern RECORDS_OF = Pattern.compile("/([^/]+\\.[^/]+)/records$");

  private LostParameters() {}

  static Entry recover(Entry entry, FileIO io) {
    HiveTable table = entry.table();
    String location = table.properties().getOrDefault(Pointer.CURRENT, "");
    // The folder's name rules out other Iceberg tables without reading their metadata.
    if (!table.iceberg()
        || table.properties().containsKey(RECORD)
        || !location.matches("(?s).*/[^/]+\\.[^/]+/iceberg/metadata/.*")) {
      return entry;
    }
    Map<String, String> calveParameters;
    try {
      calveParameters = TableMetadataParser.read(io, location).properties();
    } catch (NotFoundException gone) {
      return entry;
    }
    Map<String, String> properties = new TreeMap<>(table.properties());
    calveParameters.forEach(
        (key, value) -> {
          if (key.startsWith("calve.")) {
            properties.put(key, value);
          }
        });
    // The metadata does not name a snapshot table's source, but its record folder does.
    Matcher source = RECORDS_OF.matcher(calveParameters.getOrDefault(RECORD, ""));
    if (!calveParameters.containsKey(CUTOVER)
        && source.find()
        && !source.group(1).equals(table.name().toString())) {
      properties.put("calve.snapshot-of", source.group(1));
    }
    return new Entry(
        new HiveTable(
            table.name(),
            table.type(),
            table.managed(),
            table.owner(),
            table.location(),
            table.layout(),
            table.partitionKeys(),
            properties),
        entry.version(),
        entry.original());
  }
}
