package dev.calve.jobs.evolve;

import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.version.ThisSpark;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/** An Iceberg table as one metadata file has it. It can place new files, but cannot commit. */
public final class FrozenTable {
  private FrozenTable() {}

  /** Its rows, as Spark's catalog would hand them over. */
  public static Dataset<Row> rows(SparkSession spark, Table table) {
    return ThisSpark.rows(
        spark,
        DataSourceV2Relation.create(ThisSpark.sparkTable(table), Option.empty(), Option.empty()));
  }

  public static Table open(WorkerEnvironment environment, String metadataFile) {
    FileIO io = environment.storage().io();
    TableMetadata metadata = TableMetadataParser.read(io, metadataFile);
    return new BaseTable(
        new StaticTableOperations(
            metadata,
            io,
            LocationProviders.locationsFor(metadata.location(), metadata.properties())),
        metadataFile);
  }
}
