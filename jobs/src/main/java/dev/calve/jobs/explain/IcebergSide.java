package dev.calve.jobs.explain;

import dev.calve.core.explain.Explanation;
import dev.calve.jobs.evolve.FrozenTable;
import dev.calve.jobs.version.ThisSpark;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.Table;
import org.apache.iceberg.common.DynMethods;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import scala.collection.JavaConverters;

/** The Iceberg table, as Spark's catalog would hand it over. */
record IcebergSide(SparkSession spark, Table table) implements Explain.Side {
  private static final Pattern COMPARISON = Pattern.compile("([\\w.]+) ([<>!]?=?) (-?\\d+)");

  @Override
  public Dataset<Row> rows() {
    return FrozenTable.rows(spark, table);
  }

  @Override
  public Optional<Explanation.Scan> read(SparkPlan operator) {
    if (!(operator instanceof BatchScanExec batch)) {
      return Optional.empty();
    }
    Set<String> partitions = new HashSet<>();
    Map<String, Long> sizes = new HashMap<>();
    for (InputPartition input : JavaConverters.seqAsJavaList(batch.inputPartitions())) {
      ScanTaskGroup<FileScanTask> group = hidden("SparkInputPartition", "taskGroup").invoke(input);
      for (FileScanTask task : group.tasks()) {
        sizes.put(task.file().location(), task.file().fileSizeInBytes());
        partitions.add(task.spec().specId() + "/" + task.spec().partitionToPath(task.partition()));
      }
    }
    List<Expression> filters = hidden("SparkScan", ThisSpark.SCAN_FILTERS).invoke(batch.scan());
    return Optional.of(
        new Explanation.Scan(
            "BatchScan",
            filters.stream().map(this::text).toList(),
            List.of(batch.scan().readSchema().fieldNames()),
            batch.supportsColumnar(),
            partitions.size(),
            sizes.size(),
            sizes.values().stream().mapToLong(Long::longValue).sum()));
  }

  /** Iceberg prints a date or a time as a count since 1970. */
  private String text(Expression filter) {
    return COMPARISON
        .matcher(Spark3Util.describe(filter))
        .replaceAll(
            found -> {
              Type type = table.schema().findType(found.group(1));
              if (!(type instanceof Types.TimestampType || type instanceof Types.DateType)) {
                return "$0";
              }
              long count = Long.parseLong(found.group(3));
              return "$1 $2 "
                  + (type instanceof Types.DateType
                      ? LocalDate.ofEpochDay(count)
                      : DateTimeUtil.timestampFromMicros(count));
            });
  }

  /** Iceberg's scan classes are not public, and its metrics count no partitions. */
  private static DynMethods.UnboundMethod hidden(String type, String method) {
    return DynMethods.builder(method)
        .hiddenImpl(SparkTable.class.getPackageName() + "." + type)
        .build();
  }
}
