package dev.calve.core.schema;

import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Hive table as its readers see it. For a Spark data source table that differs from its entry,
 * whose columns, location and formats can be placeholders.
 *
 * @param provider the Spark data source, in lower case; null for a Hive SerDe table
 */
public record Source(
    HiveTable table,
    @Nullable String provider,
    String location,
    List<Field> columns,
    List<Field> partitionColumns)
    implements Serializable {

  private static final Pattern READER_PROPERTY =
      Pattern.compile(
          "(avro|serialization|skip)\\..*|.*\\.delim|.*Char|input\\.regex.*|timestamp\\.formats");

  public static Source of(HiveTable table) {
    List<Field> spark = SparkSchema.columns(table.properties());
    List<Field> columns = fields(table.layout().columns(), spark);
    List<Field> keys = fields(table.partitionKeys(), spark);
    String provider = provider(table);
    String location = table.location();
    if (provider != null) {
      location = property(table.layout().serdeProperties(), "path").orElse(location);
      if (!spark.isEmpty()) {
        columns = spark;
        keys =
            SparkSchema.partitionColumns(table.properties()).stream()
                .flatMap(name -> named(spark, name).stream())
                .toList();
      }
    }
    List<Field> partitionColumns = keys;
    return new Source(
        table,
        provider,
        Locations.trimmed(location),
        columns.stream()
            .filter(column -> named(partitionColumns, column.name()).isEmpty())
            .toList(),
        keys);
  }

  /** The same table with the columns that its SerDe reports. */
  public Source withColumns(List<Field> reported) {
    return new Source(table, provider, location, reported, partitionColumns);
  }

  public boolean partitioned() {
    return !partitionColumns.isEmpty();
  }

  public boolean bucketed() {
    return !table.layout().bucketColumns().isEmpty()
        || table.properties().containsKey("spark.sql.sources.schema.numBuckets");
  }

  /** Whether Spark finds the partitions by their folders' names, and ignores the catalog's. */
  public boolean discoversPartitions() {
    return provider != null
        && partitioned()
        && !projected()
        && !"catalog".equals(table.properties().get("spark.sql.partitionProvider"));
  }

  /** Whether Athena computes the partitions, and ignores the catalog's. */
  public boolean projected() {
    return partitioned() && table.flag("projection.enabled");
  }

  /** Whether the data files are someone else's, and the table only lists them. */
  public boolean symlinks() {
    return table.layout().symlinks();
  }

  /** Whether a column is a {@code uniontype}, or has one inside it. */
  public boolean hasUnions() {
    return columns.stream().anyMatch(column -> column.type().holdsUnion());
  }

  /** Whether readers take the partitions from the catalog. */
  public boolean registersPartitions() {
    return partitioned() && !discoversPartitions() && !projected();
  }

  /** The one folder of a table that has no partitions. */
  public Partition whole() {
    return new Partition(List.of(), location, table.layout(), Map.of());
  }

  /**
   * How a partition's files are read: its layout, with those of its properties that readers use.
   */
  public Layout layoutOf(Partition partition) {
    return symlinks() ? ownLayout(partition).withoutSymlinks() : ownLayout(partition);
  }

  /** Whether a partition's folder holds lists of its files, rather than the files. */
  public boolean symlinks(Partition partition) {
    return symlinks() && ownLayout(partition).symlinks();
  }

  private Layout ownLayout(Partition partition) {
    Layout own = partition.layout();
    if (provider != null || (own.serde().isEmpty() && own.inputFormat().isEmpty())) {
      return table.layout();
    }
    Map<String, String> properties = new TreeMap<>(own.serdeProperties());
    partition
        .properties()
        .forEach(
            (key, value) -> {
              if (READER_PROPERTY.matcher(key).matches()) {
                properties.put(key, value);
              }
            });
    return new Layout(
        own.columns(), own.inputFormat(), own.outputFormat(), own.serde(), properties, List.of());
  }

  public SourceFormat format() {
    return formatOf(table.layout());
  }

  public SourceFormat formatOf(Layout layout) {
    if (provider != null) {
      return switch (provider) {
        case "parquet" -> SourceFormat.PARQUET;
        case "orc" -> SourceFormat.ORC;
        case "avro" -> SourceFormat.AVRO;
        default -> SourceFormat.SPARK;
      };
    }
    String reader = layout.serde().isEmpty() ? layout.inputFormat() : layout.serde();
    return switch (reader.substring(reader.lastIndexOf('.') + 1)) {
      case "ParquetHiveSerDe", "MapredParquetInputFormat" -> SourceFormat.PARQUET;
      case "OrcSerde", "OrcInputFormat" -> SourceFormat.ORC;
      case "AvroSerDe", "AvroContainerInputFormat" -> SourceFormat.AVRO;
      default -> SourceFormat.SERDE;
    };
  }

  /** A setting of the table's reader. A table property overrides a SerDe parameter, as in Hive. */
  public Optional<String> setting(String key) {
    String parameter = table.layout().serdeProperties().get(key);
    return Optional.ofNullable(
        provider == null ? table.properties().getOrDefault(key, parameter) : parameter);
  }

  /** An option of a Spark data source table, in any letter case. */
  public Optional<String> option(String key) {
    return provider == null ? Optional.empty() : property(table.layout().serdeProperties(), key);
  }

  /** An option that chooses files. Spark ignores those where the catalog lists the partitions. */
  public Optional<String> fileOption(String key) {
    return registersPartitions() ? Optional.empty() : option(key);
  }

  /** Hive's readers enter subfolders; Spark's data sources only when they are told to. */
  public boolean readsSubfolders() {
    return provider == null
        || fileOption("recursiveFileLookup").map(Boolean::parseBoolean).orElse(false);
  }

  /** The value, as SQL, that Spark shows for each of these columns where a file lacks it. */
  public Map<String, String> defaults() {
    Map<String, String> defaults = new TreeMap<>();
    if (provider != null) {
      SparkSchema.metadata(table.properties())
          .forEach(
              (column, metadata) ->
                  defaults.put(column, metadata.getOrDefault("EXISTS_DEFAULT", "NULL")));
    }
    defaults.values().removeIf(value -> value.matches("(?i)NULL|CAST\\(NULL AS .*"));
    return defaults;
  }

  private static Optional<String> property(Map<String, String> properties, String key) {
    return properties.entrySet().stream()
        .filter(p -> p.getKey().equalsIgnoreCase(key))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private static @Nullable String provider(HiveTable table) {
    String name =
        table
            .properties()
            .getOrDefault("spark.sql.sources.provider", "hive")
            .toLowerCase(Locale.ROOT);
    if (name.startsWith("org.apache.spark.sql.") || name.startsWith("com.databricks.spark.")) {
      for (String builtIn : List.of("parquet", "orc", "avro", "csv", "json", "text")) {
        if (name.contains("." + builtIn)) {
          return builtIn;
        }
      }
    }
    return name.equals("hive") ? null : name;
  }

  /** The catalog's columns, in Spark's letter case where Spark recorded the very same column. */
  private static List<Field> fields(List<Column> columns, List<Field> spark) {
    List<Field> fields = new ArrayList<>();
    for (Column column : columns) {
      HiveType type = HiveType.parse(column.type());
      Field spelled =
          named(spark, column.name())
              .filter(field -> field.type().text().equals(type.text()))
              .orElse(new Field(column.name(), type, null));
      String comment = column.comment();
      boolean commented =
          comment != null && !comment.isEmpty() && !comment.equals("from deserializer");
      fields.add(
          new Field(spelled.name(), spelled.type(), commented ? comment : spelled.comment()));
    }
    return fields;
  }

  private static Optional<Field> named(List<Field> fields, String name) {
    return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }
}
