package dev.calve.jobs.version;

import dev.calve.core.job.SparkVersion;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.SparkReadOptions;
import org.apache.iceberg.spark.SparkWriteOptions;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFooterReader;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.hive.HiveSessionStateBuilder;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.JavaConverters;

/** The calls of the jobs that are particular to Spark 3.5. */
public final class ThisSpark {
  public static final SparkVersion VERSION = SparkVersion.V3_5;

  /** The method of Iceberg's scan that gives its filters. */
  public static final String SCAN_FILTERS = "filterExpressions";

  private ThisSpark() {}

  /** An entry for Spark's own catalog. It is managed if its storage has no location. */
  public static CatalogTable table(
      TableIdentifier name,
      CatalogStorageFormat storage,
      StructType schema,
      String provider,
      List<String> keys,
      boolean registersPartitions,
      scala.collection.immutable.Map<String, String> properties) {
    return new CatalogTable(
        name,
        storage.locationUri().isEmpty() ? CatalogTableType.MANAGED() : CatalogTableType.EXTERNAL(),
        storage,
        schema,
        Option.apply(provider),
        JavaConverters.asScalaBuffer(keys).toList(),
        Option.empty(),
        "",
        System.currentTimeMillis(),
        -1,
        "",
        properties,
        Option.empty(),
        Option.empty(),
        Option.empty(),
        JavaConverters.asScalaBuffer(List.<String>of()).toList(),
        registersPartitions,
        true,
        scala.collection.immutable.Map$.MODULE$.empty(),
        Option.empty());
  }

  public static Column column(Expression expression) {
    return new Column(expression);
  }

  public static Dataset<Row> rows(SparkSession spark, LogicalPlan plan) {
    return Dataset.ofRows(spark, plan);
  }

  public static SparkTable sparkTable(Table table) {
    return new SparkTable(table, false);
  }

  /** The options with which Iceberg reads the tasks that are staged under a name. */
  public static Map<String, String> stagedRead(String name) {
    return Map.of(SparkReadOptions.SCAN_TASK_SET_ID, name);
  }

  /** The options with which it writes their copies, and commits none. */
  public static Map<String, String> stagedWrite(String name) {
    return Map.of(SparkWriteOptions.REWRITTEN_FILE_SCAN_TASK_SET_ID, name);
  }

  public static SparkPlanner hivePlanner(SparkSession spark) {
    return new HiveSessionStateBuilder(spark, Option.empty()).planner();
  }

  public static long partitionsWithFiles(FileSourceScanExec scan) {
    return Arrays.stream(scan.selectedPartitions()).filter(one -> !one.files().isEmpty()).count();
  }

  public static ParquetMetadata footer(Configuration conf, FileStatus file) throws IOException {
    return ParquetFooterReader.readFooter(conf, file, ParquetMetadataConverter.NO_FILTER);
  }

  public static void initialize(
      VectorizedParquetRecordReader reader,
      InputSplit split,
      TaskAttemptContext task,
      ParquetMetadata footer)
      throws IOException, InterruptedException {
    reader.initialize(split, task, Option.apply(footer));
  }

  /** A parser that takes any name, as the readers of Avro files do. */
  public static Schema.Parser lenientAvroParser() {
    return new Schema.Parser().setValidate(false);
  }
}
