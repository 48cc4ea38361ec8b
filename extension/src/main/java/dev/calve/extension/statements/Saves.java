package dev.calve.extension.statements;

import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** {@code saveAsTable} onto a table that exists. */
record Saves(ConvertedTable table) {
  LogicalPlan saveAsTable(CatalogTable wanted, SaveMode mode, LogicalPlan query) {
    if (mode == SaveMode.Ignore) {
      return new Command("saveAsTable", () -> {});
    }
    if (mode == SaveMode.ErrorIfExists) {
      throw Scala.raise(new TableAlreadyExistsException(table.identifier()));
    }
    String instead =
        mode == SaveMode.Append
            ? "Use insertInto, or save under another name."
            : "Run DROP TABLE first, which ends its history. To keep that, change the table with calve evolve and then use insertInto.";
    List<String> partitionBy = Scala.list(wanted.partitionColumnNames());
    if (!lower(partitionBy).equals(lower(table.keys().names()))) {
      throw table.refusal(
          "its partition keys are %s, not %s".formatted(table.keys().names(), partitionBy),
          instead);
    }
    if (wanted.bucketSpec().isDefined()) {
      throw table.refusal(
          "Iceberg does not write Hive's buckets", "Leave out bucketBy, or run DROP TABLE first.");
    }
    Path folder = new Path(table.hive().folder());
    if (Scala.optional(wanted.storage().locationUri())
        .filter(
            path ->
                !table
                    .fileSystem(folder)
                    .makeQualified(folder)
                    .equals(table.fileSystem(new Path(path)).makeQualified(new Path(path))))
        .isPresent()) {
      throw table.refusal(
          "its folder is %s, not the path that saveAsTable was given".formatted(folder), instead);
    }
    StructType schema = table.hiveSchema();
    List<String> columns = List.of(schema.fieldNames());
    List<String> saved = new ArrayList<>(lower(List.of(query.schema().fieldNames())));
    saved.removeAll(lower(partitionBy));
    saved.addAll(lower(partitionBy));
    if (mode == SaveMode.Append
        ? query.schema().size() != schema.size()
        : !saved.equals(lower(columns)) || !sameTypes(query.schema())) {
      throw table.refusal(
          "its columns are (%s), not (%s)".formatted(schema.toDDL(), query.schema().toDDL()),
          instead);
    }
    Inserts inserts = new Inserts(table);
    LogicalPlan rows = inserts.fitted(query, columns, true, new TreeMap<>());
    return mode == SaveMode.Append
        ? inserts.append(rows)
        : new Command("saveAsTable", () -> inserts.overwrite(rows, new TreeMap<>(), false, false));
  }

  /** Whether each column has the type that it had in Hive, or the one that it is read with now. */
  private boolean sameTypes(StructType saved) {
    List<StructType> schemas =
        List.of(
            CharVarcharUtils.replaceCharVarcharWithStringInSchema(table.hiveSchema()),
            table.sparkTable().schema());
    return Stream.of(saved.fields())
        .allMatch(
            column ->
                schemas.stream()
                    .flatMap(schema -> Stream.of(schema.fields()))
                    .anyMatch(
                        own ->
                            own.name().equalsIgnoreCase(column.name())
                                && DataType.equalsIgnoreCaseAndNullability(
                                    own.dataType(), column.dataType())));
  }

  private static List<String> lower(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }
}
