package dev.calve.extension.version;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.SparkReadOptions;
import org.apache.iceberg.spark.SparkSQLProperties;
import org.apache.iceberg.spark.SparkWriteConf;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.QualifiedColType;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.collection.JavaConverters;

/** The calls of the extension that are particular to Spark 3.5. */
public final class ThisSpark {
  private ThisSpark() {}

  /** A table as of its latest commit. */
  public static class CurrentTable extends SparkTable {
    public CurrentTable(Table table) {
      super(table, true);
    }
  }

  /** A parser that hands on the calls which only this version has. */
  public interface Parser extends ParserInterface {
    ParserInterface parser();
  }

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

  public static Expression expression(Column column) {
    return column.expr();
  }

  public static SparkTable sparkTable(Table table) {
    return new SparkTable(table, false);
  }

  /** Whether it shows the table as it was at an earlier commit. */
  public static boolean travels(SparkTable table) {
    return table.snapshotId() != null;
  }

  public static DataSourceV2Relation relation(
      SparkTable table, CatalogPlugin catalog, Identifier name) {
    return DataSourceV2Relation.create(table, Option.apply(catalog), Option.apply(name));
  }

  /** The rows of the tasks that are staged under a name. */
  public static DataSourceV2Relation staged(Table table, String tasks) {
    return DataSourceV2Relation.create(
        sparkTable(table),
        Option.empty(),
        Option.empty(),
        new CaseInsensitiveStringMap(Map.of(SparkReadOptions.SCAN_TASK_SET_ID, tasks)));
  }

  /** Whether the session stages its writes for write-audit-publish. */
  public static boolean stagesWrites(SparkSession spark, Table table) {
    SparkWriteConf settings = new SparkWriteConf(spark, table, Map.of());
    return settings.wapEnabled()
        && (settings.wapId() != null || spark.conf().contains(SparkSQLProperties.WAP_BRANCH));
  }

  public static void recache(SparkSession spark, DataSourceV2Relation table) {
    spark.sharedState().cacheManager().recacheByPlan(spark, table);
  }

  public static void uncache(SparkSession spark, DataSourceV2Relation table) {
    spark.sharedState().cacheManager().uncacheQuery(spark, table, true, false);
  }

  public static LogicalPlan renamed(ResolvedIdentifier table, Identifier name) {
    return new ResolvedIdentifier(table.catalog(), name);
  }

  public static boolean hasDefault(QualifiedColType column) {
    return column.getV2Default() != null;
  }
}
