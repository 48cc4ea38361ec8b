package dev.calve.jobs.source;

import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SparkSchema;
import dev.calve.jobs.runtime.Scala;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.schema.Target;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap$;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * Reads a Spark data source table's CSV, JSON, text or Avro files with Spark's own reader and the
 * table's options.
 */
public record SparkFormat(Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> reader)
    implements Serializable {

  private static final Map<String, String> CLASSES =
      Map.of(
          "csv", "org.apache.spark.sql.execution.datasources.csv.CSVFileFormat",
          "json", "org.apache.spark.sql.execution.datasources.json.JsonFileFormat",
          "text", "org.apache.spark.sql.execution.datasources.text.TextFileFormat",
          "avro", "org.apache.spark.sql.avro.AvroFileFormat");

  /** Null for a table that needs none. Runs on the driver. */
  public static @Nullable SparkFormat of(
      Supplier<SparkSession> spark,
      WorkerEnvironment environment,
      Source source,
      Target row,
      ZoneId zone) {
    if (fileFormat(source).isEmpty()) {
      return null;
    }
    StructType schema = schema(source, row);
    Configuration hadoop = new Configuration(environment.hadoop());
    source.table().layout().serdeProperties().forEach(hadoop::set);
    return fileFormat(source)
        .map(
            format ->
                format.buildReaderWithPartitionValues(
                    spark.get(),
                    schema,
                    new StructType(),
                    schema,
                    Scala.seq(new ArrayList<Filter>()),
                    options(source, zone),
                    hadoop))
        .map(SparkFormat::new)
        .orElse(null);
  }

  /** Empty for Hive SerDe tables, and for Parquet and ORC. */
  public static Optional<FileFormat> fileFormat(Source source) {
    return Optional.ofNullable(source.provider())
        .map(CLASSES::get)
        .map(name -> (FileFormat) ReflectionUtils.newInstance(SerDes.load(name), null));
  }

  /** The table's options, which Spark keeps as SerDe properties. */
  public static CaseInsensitiveMap<String> options(Source source, ZoneId zone) {
    Map<String, String> options = new HashMap<>(Map.of("timezone", zone.getId()));
    source
        .table()
        .layout()
        .serdeProperties()
        .forEach((key, value) -> options.put(key.toLowerCase(Locale.ROOT), value));
    return CaseInsensitiveMap$.MODULE$.apply(Scala.map(options));
  }

  /** The data columns as Spark has recorded them, with their metadata, or else as declared. */
  static StructType schema(Source source, Target row) {
    String json = SparkSchema.json(source.table().properties());
    if (source.provider() == null || json.isBlank()) {
      return (StructType) type(row.declared());
    }
    StructType recorded = (StructType) DataType.fromJson(json);
    return CharVarcharUtils.replaceCharVarcharWithStringInSchema(
            new StructType(
                row.children().stream()
                    .map(column -> recorded.apply(column.name()))
                    .toArray(StructField[]::new)))
        .asNullable();
  }

  SourceRows open(FileRange range) {
    SourceFile file = range.file();
    scala.collection.Iterator<InternalRow> rows =
        reader.apply(
            new PartitionedFile(
                InternalRow.empty(),
                SparkPath.fromPathString(file.location()),
                range.start(),
                range.length(),
                new String[0],
                file.modifiedMillis(),
                file.size(),
                new scala.collection.immutable.HashMap<>()));
    return new SourceRows() {
      @Override
      public @Nullable InternalRow next() {
        return rows.hasNext() ? rows.next() : null;
      }

      @Override
      public void close() {
        // Spark's readers close at their last row, or else when the task ends.
      }
    };
  }

  /** The type that Spark gives a declared one. */
  public static DataType type(HiveType type) {
    List<DataType> parts = type.fields().stream().map(field -> type(field.type())).toList();
    return switch (type.kind()) {
      case LIST -> DataTypes.createArrayType(parts.get(0));
      case MAP -> DataTypes.createMapType(parts.get(0), parts.get(1));
      case STRUCT ->
          DataTypes.createStructType(
              IntStream.range(0, parts.size())
                  .mapToObj(
                      i ->
                          DataTypes.createStructField(
                              type.fields().get(i).name(), parts.get(i), true))
                  .toList());
      case BOOLEAN -> DataTypes.BooleanType;
      case TINYINT -> DataTypes.ByteType;
      case SMALLINT -> DataTypes.ShortType;
      case INT -> DataTypes.IntegerType;
      case BIGINT -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DECIMAL -> DataTypes.createDecimalType(type.size(), type.scale());
      case STRING, CHAR, VARCHAR -> DataTypes.StringType;
      case BINARY, UNSUPPORTED -> DataTypes.BinaryType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP, INSTANT -> DataTypes.TimestampType;
      case WALL_CLOCK -> DataTypes.TimestampNTZType;
    };
  }
}
