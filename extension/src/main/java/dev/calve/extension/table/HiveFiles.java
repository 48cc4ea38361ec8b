package dev.calve.extension.table;

import dev.calve.extension.version.ThisSpark;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.command.DDLUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Reads files as Spark would have if they lay in the Hive table. */
public record HiveFiles(ConvertedTable table) {
  /** Files that belong to one partition. */
  public record Batch(List<@Nullable Object> partition, List<String> files) {}

  /** The files' rows, with the Iceberg table's columns. */
  public LogicalPlan rows(List<Batch> batches) {
    String instead = "Read them into a DataFrame, and INSERT that.";
    Optional<String> lost = table.lostColumn();
    if (lost.isPresent()) {
      throw table.refusal(
          "its column %s has since been dropped or renamed, so Hive's files no longer fit it"
              .formatted(lost.get()),
          instead);
    }
    if (Stream.of("skip.header.line.count", "skip.footer.line.count")
        .anyMatch(
            skip ->
                !table
                    .hive()
                    .option(skip)
                    .orElse(table.hive().properties().getOrDefault(skip, "0"))
                    .equals("0"))) {
      throw table.refusal("Hive skips lines of its files that Spark would take for rows", instead);
    }
    StructField[] columns =
        CharVarcharUtils.replaceCharVarcharWithStringInSchema(table.hiveSchema()).fields();
    StructType schema =
        new StructType(Arrays.copyOf(columns, columns.length - table.keys().size()));
    List<LogicalPlan> parts = batches.stream().map(batch -> rows(batch, schema)).toList();
    return parts.size() == 1 ? parts.get(0) : new Union(Scala.seq(parts), false, false);
  }

  private LogicalPlan rows(Batch batch, StructType schema) {
    List<Column> columns = new ArrayList<>();
    Stream.of(schema.fields()).map(this::converted).forEach(columns::add);
    Keys keys = table.keys();
    for (int key = 0; key < keys.size(); key++) {
      columns.add(
          ThisSpark.column(keys.literal(key, batch.partition().get(key)))
              .as(keys.names().get(key)));
    }
    return read(batch.files(), schema)
        .select(columns.toArray(Column[]::new))
        .queryExecution()
        .analyzed();
  }

  private Dataset<Row> read(List<String> files, StructType schema) {
    HiveDefinition hive = table.hive();
    Optional<String> provider = sparksOwnReader();
    if (provider.isPresent()) {
      return table
          .spark()
          .read()
          .format(provider.get())
          .options(hive.options())
          .schema(schema)
          .load(files.stream().map(HiveFiles::literally).toArray(String[]::new));
    }
    // Hive's reader takes one path, so each folder's files go into one pattern.
    return files.stream()
        .collect(Collectors.groupingBy(file -> file.substring(0, file.lastIndexOf('/') + 1)))
        .entrySet()
        .stream()
        .map(
            folder ->
                folder.getValue().stream()
                    .map(file -> literally(file.substring(folder.getKey().length())))
                    .collect(Collectors.joining(",", literally(folder.getKey()) + "{", "}")))
        .map(
            pattern ->
                hive.describe(
                    new TableIdentifier(
                        table.identifier().name(), Option.apply(table.identifier().namespace()[0])),
                    Option.apply(new Path(pattern).toUri()),
                    schema,
                    List.of(),
                    hive.properties()))
        .map(definition -> ThisSpark.rows(table.spark(), DDLUtils.readHiveTable(definition)))
        .reduce(Dataset::union)
        .orElseThrow();
  }

  /** Spark reads Parquet and ORC itself, also in SerDe tables. */
  private Optional<String> sparksOwnReader() {
    String serde = table.hive().layout().serde().toLowerCase(Locale.ROOT);
    return table
        .hive()
        .provider()
        .or(() -> Stream.of("parquet", "orc").filter(serde::contains).findFirst());
  }

  /**
   * A column as the conversion would have stored it. Spark turns the wall-clock times of ORC and
   * text into instants in its JVM's zone, which is undone first.
   */
  private Column converted(StructField column) {
    String format =
        sparksOwnReader().orElse(table.hive().layout().serde()).toLowerCase(Locale.ROOT);
    boolean wallClock =
        format.matches("(.*\\.)?orc(\\..*)?")
            || (sparksOwnReader().isEmpty() && !format.contains("avro"));
    Expression value = UnresolvedAttribute.quoted(column.name());
    if (wallClock) {
      DataType local =
          DataType.fromJson(column.dataType().json().replace("\"timestamp\"", "\"timestamp_ntz\""));
      value = cast(value, local, ZoneId.systemDefault().getId());
    }
    DataType stored = table.sparkTable().schema().apply(column.name()).dataType();
    String zone = Objects.requireNonNullElse(table.cutover().options().sourceZone(), "UTC");
    return ThisSpark.column(cast(value, stored, zone)).as(column.name());
  }

  private static Expression cast(Expression value, DataType type, String zone) {
    return new Cast(value, type, Option.apply(zone), EvalMode.ANSI());
  }

  private static String literally(String path) {
    return path.replaceAll("[\\\\*?\\[\\]{},]", "\\\\$0");
  }
}
