package dev.calve.core.check;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.projection.InvalidProjectionException;
import dev.calve.core.projection.Projection;
import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.schema.HiveType.Kind;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SparkSchema;
import dev.calve.core.table.HiveTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The findings that need no look at a file. */
public final class DefinitionChecks {
  private static final Set<String> FILE_PROVIDERS =
      Set.of("parquet", "orc", "avro", "csv", "json", "text");
  private static final String COPY =
      "Copy the rows into a plain table with CREATE TABLE … AS SELECT, and convert that.";

  /** The remedy for a table whose files another format's log chooses. */
  public static final String OTHER_TOOLS =
      "Convert Delta Lake with Iceberg's snapshotDeltaLakeTable action, Delta UniForm or Apache XTable, and Hudi with Apache XTable. Otherwise copy the rows into a plain table with the engine that reads them, and convert that.";

  /** The names of Iceberg's metadata columns. */
  private static final Set<String> RESERVED =
      Set.of(
          "_file",
          "_pos",
          "_deleted",
          "_spec_id",
          "_partition",
          "_row_id",
          "_last_updated_sequence_number");

  private DefinitionChecks() {}

  private static boolean analysed(HiveTable table) {
    return table.properties().containsKey("spark.sql.statistics.totalSize")
        || table.properties().getOrDefault("COLUMN_STATS_ACCURATE", "").contains("COLUMN_STATS");
  }

  public static List<Finding> of(Source source) {
    Optional<Finding> foreign = notPlainFiles(source);
    if (foreign.isPresent()) {
      return List.of(foreign.get());
    }
    List<Finding> findings = new ArrayList<>();
    HiveTable table = source.table();
    if (table.flag("calve.skip")) {
      findings.add(
          Finding.blocker(
              Code.OPTED_OUT,
              "The table's owner opted out with calve.skip=true.",
              "Remove the property to convert the table."));
    }
    types(source, findings);
    reservedColumns(source).ifPresent(findings::add);
    List<String> unknown = ReaderSettings.unknown(source);
    if (!unknown.isEmpty()) {
      findings.add(unknownSettings("The table has " + String.join(", ", unknown)));
    }
    if (source.provider() != null) {
      insertDefaults(table).ifPresent(findings::add);
    }
    if (source.projected()) {
      findings.add(
          Finding.info(
              Code.PROJECTION_ENDS,
              "Athena finds this table's new folders by itself. Iceberg does not, and keeps the partitions that a range relative to now would leave behind.",
              "Give the table a rule with lateWrites: sync, or run calve sync, until its feed writes through Iceberg."));
    }
    if (source.bucketed()) {
      findings.add(
          Finding.info(
              Code.BUCKETING_DROPPED,
              "The table is bucketed. Iceberg hashes differently, so the result claims no buckets, and joins that relied on them will shuffle.",
              "Evolve both sides of such a join to the same bucket transform with --rewrite-old-data, and set spark.sql.sources.v2.bucketing.enabled and spark.sql.iceberg.planning.preserve-data-grouping to true."));
    }
    if (analysed(table)) {
      findings.add(
          Finding.warning(
              Code.STATISTICS_DROPPED,
              "The table was analysed, and Iceberg does not read those statistics. Spark will size it by its rows rather than its files, so a broadcast join may become a shuffle, and filters lose their estimates.",
              "The Spark extension (calve spark-defaults) keeps the broadcasts. Run calve optimize for counts of distinct values."));
    }
    if (table.managed()) {
      findings.add(
          Finding.warning(
              Code.BECOMES_EXTERNAL,
              "The table is managed and becomes external. DROP TABLE will leave its files, so a job that drops and creates it again fails with LOCATION_ALREADY_EXISTS.",
              "Install the Spark extension (calve spark-defaults), or change such jobs to INSERT OVERWRITE."));
    }
    return findings;
  }

  /** The message begins with a clause that names the settings. */
  public static Finding unknownSettings(String which) {
    return Finding.blocker(
        Code.UNKNOWN_SETTING,
        which + ". calve does not know whether that changes how an engine reads the files.",
        "Remove what no reader needs, or accept UNKNOWN_SETTING. Spark's and Hive's readers are then given it when the result is verified.");
  }

  public static Finding wildcardLocation(String which) {
    return Finding.blocker(
        Code.WILDCARD_LOCATION,
        "Hive and Spark expand the wildcards in %s, and other engines take them literally."
            .formatted(which),
        "Register each folder as a partition. " + COPY.replace("Copy", "Or copy"));
  }

  public static Optional<Finding> reservedColumns(Source source) {
    String names =
        Stream.concat(source.columns().stream(), source.partitionColumns().stream())
            .map(Field::name)
            .filter(RESERVED::contains)
            .collect(Collectors.joining(", "));
    return names.isEmpty()
        ? Optional.empty()
        : blocker(
            Code.RESERVED_COLUMN,
            "Iceberg keeps the name %s for a metadata column, and Spark could not read the converted table."
                .formatted(names),
            "Copy the table with CREATE TABLE … AS SELECT, giving such columns other names, and convert the copy.");
  }

  private static Optional<Finding> insertDefaults(HiveTable table) {
    String names =
        SparkSchema.metadata(table.properties()).entrySet().stream()
            .filter(column -> column.getValue().containsKey("CURRENT_DEFAULT"))
            .map(Map.Entry::getKey)
            .collect(Collectors.joining(", "));
    return Optional.of(names)
        .filter(list -> !list.isEmpty())
        .map(
            list ->
                Finding.warning(
                    Code.DEFAULTS_DROPPED,
                    "Iceberg's format version 2 has no DEFAULT, so later inserts get none for %s. Today's rows keep their values."
                        .formatted(list),
                    "Give these columns a value in each insert."));
  }

  private static Optional<Finding> notPlainFiles(Source source) {
    HiveTable table = source.table();
    String handler = table.properties().get("storage_handler");
    String input = table.layout().inputFormat();
    if (table.view()) {
      return blocker(
          Code.VIEW,
          "This is a view, which holds no data to convert.",
          "Convert the tables that it reads. Their plans say what that means for the view.");
    }
    if (handler != null) {
      return blocker(
          Code.STORAGE_HANDLER,
          "The storage handler %s keeps this table's rows, not files in a folder."
              .formatted(handler),
          COPY);
    }
    if (source.symlinks() && otherFormatsManifests(source.location())) {
      return blocker(
          Code.SYMLINK_TABLE,
          "The table's files are the manifests of a Delta Lake or Hudi table, which may be out of date.",
          OTHER_TOOLS);
    }
    if (source.provider() != null && !FILE_PROVIDERS.contains(source.provider())) {
      return blocker(
          Code.OTHER_TABLE_FORMAT,
          "The Spark data source '%s' decides which rows this table has."
              .formatted(source.provider()),
          OTHER_TOOLS);
    }
    if (input.contains("hudi") || input.contains("hoodie")) {
      return blocker(
          Code.OTHER_TABLE_FORMAT,
          "This is a Hudi table: its timeline decides which files count.",
          OTHER_TOOLS);
    }
    if (source.projected() && !source.location().isEmpty()) {
      try {
        Projection.of(source, Instant.now());
      } catch (InvalidProjectionException e) {
        return blocker(
            Code.PARTITION_PROJECTION,
            "calve cannot follow the table's partition projection: %s.".formatted(e.getMessage()),
            "Correct that property. Or register the partitions, set projection.enabled=false, and check that queries still give the same rows.");
      }
    }
    if (source.location().isEmpty()) {
      return blocker(
          Code.NO_LOCATION,
          "The catalog gives no location for the table.",
          "Set it with ALTER TABLE … SET LOCATION.");
    }
    return Optional.empty();
  }

  /** Whether a folder of symlink manifests is one that Delta Lake or Hudi generates. */
  public static boolean otherFormatsManifests(String folder) {
    return folder.matches("(?s).*/(_symlink_format_manifest|\\.hoodie)(/.*)?");
  }

  /** The findings about declared types, which a job repeats where a SerDe reports the columns. */
  public static List<Finding> ofTypes(Source source) {
    List<Finding> findings = new ArrayList<>();
    types(source, findings);
    return findings;
  }

  private static void types(Source source, List<Finding> findings) {
    List<Field> all =
        Stream.concat(source.columns().stream(), source.partitionColumns().stream()).toList();
    for (Field column : all) {
      if (column.type().holdsUnion()) {
        findings.add(
            Finding.warning(
                Code.UNION_AS_STRUCT,
                "Iceberg has no uniontype, so each in column %s becomes a struct of tag, field0, field1 and so on, as Trino shows it."
                    .formatted(column.name()),
                "In Hive's queries, replace extract_union by the struct's fields. Only the field that the tag names has a value."));
      }
      boolean nestedKey =
          source.partitionColumns().contains(column) && !column.type().fields().isEmpty();
      if (nestedKey || column.type().holds(Kind.UNSUPPORTED)) {
        findings.add(
            Finding.blocker(
                Code.UNSUPPORTED_TYPE,
                "Column %s is %s, which Iceberg has no type for."
                    .formatted(column.name(), column.type().text()),
                "Copy the table with that column as a struct or a string, and convert the copy."));
      }
    }
    List<String> padded =
        all.stream().filter(column -> column.type().holds(Kind.CHAR)).map(Field::name).toList();
    if (!padded.isEmpty()) {
      findings.add(
          Finding.warning(
              Code.CHAR_AS_STRING,
              "Iceberg has no CHAR, so values of %s become strings without their padding of trailing spaces."
                  .formatted(String.join(", ", padded)),
              "Compare with unpadded text, and use rpad() where the padding matters."));
    }
  }

  private static Optional<Finding> blocker(Code code, String message, String remedy) {
    return Optional.of(Finding.blocker(code, message, remedy));
  }
}
