package dev.calve.core.check;

import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The Iceberg table's properties: the user's own, and what keeps the shared files safe. */
public final class CarriedProperties {
  /**
   * What catalogs, engines and crawlers keep for themselves, and what would be false of the result.
   */
  private static final Pattern NOT_THE_USERS =
      Pattern.compile(
          "(?i)external|external\\.table\\.purge|translated_to_external|transient_lastDdlTime|last_modified_.*"
              + "|numFiles.*|numRows|numPartitions|rawDataSize|totalSize|COLUMN_STATS_ACCURATE|.*STATS_GENERATED.*|DO_NOT_UPDATE_STATS"
              + "|bucketing_version|transactional.*|discover\\.partitions|spark\\.sql\\..*|avro\\.schema\\..*|skip\\.(header|footer)\\.line\\.count"
              + "|serialization\\..*|parquet\\.column\\.index\\.access|orc\\.force\\.positional\\.evolution|orc\\.column\\.index\\.access|projection\\..*|storage\\.location\\.template"
              + "|classification|compressionType|typeOfData|objectCount|recordCount|averageRecordSize|sizeKey|Crawler.*|UPDATED_BY_CRAWLER"
              + "|table_type|(previous_)?metadata_location|storage_handler|format-version|uuid|schema\\.name-mapping\\.default|calve\\.(record|evolution|optimized)"
              + "|snapshot-count|current-(schema|snapshot).*|default-(partition-spec|sort-order)");

  private CarriedProperties() {}

  public static Map<String, String> of(Source source) {
    Map<String, String> properties = new TreeMap<>(users(source.table().properties()));
    if (source.table().owner() != null) {
      properties.put("owner", source.table().owner());
    }
    SourceFormat format = source.format().referable() ? source.format() : SourceFormat.PARQUET;
    properties.put("write.format.default", format.name().toLowerCase(Locale.ROOT));
    // Keeps Iceberg's maintenance off the files that Hive's way back needs.
    properties.put("gc.enabled", "false");
    return properties;
  }

  /** Those of an entry's properties that a user set. */
  public static Map<String, String> users(Map<String, String> properties) {
    Map<String, String> own = new TreeMap<>(properties);
    own.keySet().removeIf(key -> NOT_THE_USERS.matcher(key).matches());
    return own;
  }
}
