package dev.calve.catalog.commit;

import dev.calve.core.table.Layout;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which of a Hive entry's parameters describe it, and what becomes of them at the cut-over. */
public final class Parameters {
  public static final String EXTERNAL = "EXTERNAL";
  public static final String EXTERNAL_TABLE = "EXTERNAL_TABLE";
  public static final String PURGE = "external.table.purge";
  public static final String COMMENT = "comment";
  public static final String PROVIDER = "spark.sql.sources.provider";

  /**
   * Hive's compactor goes by a table's past writes, and would replace the files of its way back.
   */
  public static final String NO_COMPACTION = "no_auto_compaction";

  /** Writers and crawlers change these without changing the table's definition. */
  private static final Pattern INCIDENTAL =
      Pattern.compile(
          "transient_lastDdlTime|last_modified_(by|time)|numFiles(ErasureCoded)?|numRows"
              + "|numPartitions|totalSize|rawDataSize|COLUMN_STATS_ACCURATE|STATS_GENERATED.*"
              + "|DO_NOT_UPDATE_STATS|spark\\.sql\\.statistics\\..*|impala\\.events\\..*"
              + "|impala\\.lastComputeStatsTime|recordCount|objectCount|sizeKey|averageRecordSize"
              + "|CRAWL_RUN_ID");

  /** These tell other engines how to read or discover the Hive files. */
  private static final Pattern HIVE_ONLY =
      Pattern.compile(
          "spark\\.sql\\.sources\\..*|spark\\.sql\\.partitionProvider|avro\\.schema\\.(literal|url)"
              + "|projection\\..*|storage\\.location\\.template|partition_filtering\\.enabled"
              + "|discover\\.partitions|partition\\.retention\\.period|classification"
              + "|skip\\.(header|footer)\\.line\\.count|(?i:transactional(_properties)?)");

  private Parameters() {}

  public static Map<String, String> defining(Map<String, String> parameters) {
    Map<String, String> defining = new TreeMap<>(parameters);
    defining.keySet().removeIf(key -> INCIDENTAL.matcher(key).matches());
    return defining;
  }

  /** The same parameters for an entry that takes no file with it when dropped or renamed. */
  public static Map<String, String> external(Map<String, String> parameters) {
    Map<String, String> external = new TreeMap<>(parameters);
    external
        .keySet()
        .removeIf(
            key ->
                Stream.of(EXTERNAL, PURGE, "TRANSLATED_TO_EXTERNAL")
                    .anyMatch(key::equalsIgnoreCase));
    external.put(EXTERNAL, "TRUE");
    return external;
  }

  /** What an Iceberg entry starts from. The provider makes Spark without Iceberg fail. */
  public static Map<String, String> fenced(
      Map<String, String> hive, Map<String, String> calveParameters) {
    Map<String, String> fenced = external(defining(hive));
    fenced.keySet().removeIf(key -> HIVE_ONLY.matcher(key).matches());
    if (Boolean.parseBoolean(hive.get("transactional"))) {
      fenced.put(NO_COMPACTION, "true");
    }
    fenced.put(PROVIDER, "iceberg");
    fenced.putAll(calveParameters);
    return fenced;
  }

  /** Puts the provider back in the entry of a table that calve converted, should it have gone. */
  public static void refence(Map<String, String> parameters) {
    if (parameters.containsKey("calve.record")) {
      parameters.put(PROVIDER, "iceberg");
    }
  }

  /** Whether Spark without Iceberg fails on the entry. */
  public static boolean fencesSpark(Map<String, String> parameters) {
    return "iceberg".equalsIgnoreCase(parameters.get(PROVIDER));
  }

  /** These SerDe properties with the {@code path} of another layout, if that has one. */
  public static Map<String, String> withPath(Map<String, String> serdeProperties, Layout other) {
    Map<String, String> changed = new TreeMap<>(serdeProperties);
    other
        .serdeProperties()
        .forEach(
            (key, path) -> {
              if (key.equalsIgnoreCase("path")) {
                changed.keySet().removeIf(key::equalsIgnoreCase);
                changed.put(key, path);
              }
            });
    return changed;
  }

  /** Hive 4 deletes an external table's files too, if this is set. */
  public static boolean purges(Map<String, String> parameters) {
    return Boolean.parseBoolean(parameters.get(PURGE));
  }
}
