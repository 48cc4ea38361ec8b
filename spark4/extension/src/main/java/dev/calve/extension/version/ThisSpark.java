package dev.calve.extension.version;

import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.common.DynFields;
import org.apache.iceberg.spark.SparkSQLProperties;
import org.apache.iceberg.spark.SparkWriteConf;
import org.apache.iceberg.spark.source.SparkRewriteTable;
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
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.QualifiedColType;
import org.apache.spark.sql.classic.ColumnNodeToExpressionConverter$;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;

/** The calls of the extension that are particular to Spark 4.1. */
public final class ThisSpark {
  private static final DynFields.UnboundField<@Nullable Object> TIME_TRAVEL =
      DynFields.builder().hiddenImpl(SparkTable.class, "timeTravel").build();

  private ThisSpark() {}

  /** A table as of its latest commit. */
  public static class CurrentTable extends SparkTable {
    public CurrentTable(Table table) {
      super(table);
    }
  }

  /** A parser that hands on the calls which only this version has. */
  public interface Parser extends ParserInterface {
    ParserInterface parser();

    @Override
    default LogicalPlan parsePlanWithParameters(String text, ParameterContext parameters)
        throws ParseException {
      return parser().parsePlanWithParameters(text, parameters);
    }

    @Override
    default StructType parseRoutineParam(String text) throws ParseException {
      return parser().parseRoutineParam(text);
    }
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
        Option.empty(),
        JavaConverters.asScalaBuffer(List.<String>of()).toList(),
        registersPartitions,
        true,
        scala.collection.immutable.Map$.MODULE$.empty(),
        Option.empty());
  }

  public static Column column(Expression expression) {
    return ExpressionUtils.column(expression);
  }

  public static Dataset<Row> rows(SparkSession spark, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(classic(spark), plan);
  }

  private static org.apache.spark.sql.classic.SparkSession classic(SparkSession spark) {
    return (org.apache.spark.sql.classic.SparkSession) spark;
  }

  public static Expression expression(Column column) {
    return ColumnNodeToExpressionConverter$.MODULE$.apply(column.node());
  }

  public static SparkTable sparkTable(Table table) {
    return new SparkTable(table);
  }

  /** Whether it shows the table as it was at an earlier commit. */
  public static boolean travels(SparkTable table) {
    return TIME_TRAVEL.get(table) != null;
  }

  public static DataSourceV2Relation relation(
      SparkTable table, CatalogPlugin catalog, Identifier name) {
    return DataSourceV2Relation.create(table, Option.apply(catalog), Option.apply(name));
  }

  /** The rows of the tasks that are staged under a name. */
  public static DataSourceV2Relation staged(Table table, String tasks) {
    return DataSourceV2Relation.create(
        new SparkRewriteTable(table, tasks), Option.empty(), Option.empty());
  }

  /** Whether the session stages its writes for write-audit-publish. */
  public static boolean stagesWrites(SparkSession spark, Table table) {
    SparkWriteConf settings = new SparkWriteConf(spark, table);
    return settings.wapEnabled()
        && (settings.wapId() != null || spark.conf().contains(SparkSQLProperties.WAP_BRANCH));
  }

  public static void recache(SparkSession spark, DataSourceV2Relation table) {
    spark.sharedState().cacheManager().recacheTableOrView(classic(spark), name(table), false);
  }

  public static void uncache(SparkSession spark, DataSourceV2Relation table) {
    spark.sharedState().cacheManager().uncacheTableOrView(classic(spark), name(table), true, false);
  }

  private static scala.collection.immutable.List<String> name(DataSourceV2Relation table) {
    Identifier name = table.identifier().get();
    return JavaConverters.asScalaBuffer(
            List.of(table.catalog().get().name(), name.namespace()[0], name.name()))
        .toList();
  }

  public static LogicalPlan renamed(ResolvedIdentifier table, Identifier name) {
    return new ResolvedIdentifier(table.catalog(), name, table.output());
  }

  public static boolean hasDefault(QualifiedColType column) {
    return column.getV2Default("ADD COLUMNS") != null;
  }
}
