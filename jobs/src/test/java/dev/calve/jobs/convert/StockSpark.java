package dev.calve.jobs.convert;

import static scala.collection.JavaConverters.asScalaBuffer;
import static scala.collection.JavaConverters.mapAsScalaMap;
import static scala.collection.JavaConverters.seqAsJavaList;

import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.jobs.Warehouse;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.hive.HiveSessionStateBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Stock Spark's own query on a table. Its in-memory catalog stands in for the metastore, and holds
 * the definition as Spark would load it from one.
 */
final class StockSpark {
  private static final SparkSession SPARK = Warehouse.SPARK.newSession();

  static {
    SPARK
        .experimental()
        .extraStrategies_$eq(
            asScalaBuffer(
                    seqAsJavaList(
                            new HiveSessionStateBuilder(SPARK, Option.empty())
                                .planner()
                                .strategies())
                        .stream()
                        .filter(
                            strategy -> strategy.getClass().getName().contains("HiveTableScans"))
                        .toList())
                .toList());
  }

  private StockSpark() {}

  static Dataset<Row> table(String name, Warehouse warehouse) {
    HiveTable table = warehouse.table();
    String provider = table.properties().get("spark.sql.sources.provider");
    StructType schema =
        provider != null
            ? (StructType) DataType.fromJson(table.properties().get("spark.sql.sources.schema"))
            : StructType.fromDDL(
                Stream.concat(table.layout().columns().stream(), table.partitionKeys().stream())
                    .map(column -> column.name() + " " + column.type())
                    .collect(Collectors.joining(",")));
    Map<String, String> options = new HashMap<>(table.layout().serdeProperties());
    String serde = table.layout().serde().toLowerCase(Locale.ROOT);
    if (provider == null) {
      // By default Spark reads Hive's Parquet and ORC tables with its own readers.
      provider = serde.contains("parquet") ? "parquet" : serde.contains("orc") ? "orc" : "hive";
      if (!provider.equals("hive")) {
        table.properties().forEach(options::putIfAbsent);
      }
    }
    List<String> keys = table.partitionKeys().stream().map(Column::name).toList();
    ExternalCatalog catalog = SPARK.sharedState().externalCatalog();
    catalog.createTable(
        new CatalogTable(
            new TableIdentifier(name, Option.apply("default"), Option.apply("spark_catalog")),
            CatalogTableType.EXTERNAL(),
            storage(table.location(), table.layout(), options),
            schema,
            Option.apply(provider),
            asScalaBuffer(keys).toList(),
            Option.empty(),
            "",
            0,
            0,
            SPARK.version(),
            map(table.properties()),
            Option.empty(),
            Option.empty(),
            Option.empty(),
            asScalaBuffer(List.<String>of()),
            true,
            true,
            map(Map.of()),
            Option.empty()),
        false);
    for (Partition partition : keys.isEmpty() ? List.<Partition>of() : warehouse.partitions()) {
      Map<String, String> values = new HashMap<>();
      keys.forEach(key -> values.put(key, partition.values().get(values.size())));
      catalog.createPartitions(
          "default",
          name,
          asScalaBuffer(
              List.of(
                  new CatalogTablePartition(
                      map(values),
                      storage(
                          partition.location(),
                          partition.layout(),
                          partition.layout().serdeProperties()),
                      map(partition.properties()),
                      0,
                      0,
                      Option.empty()))),
          false);
    }
    return SPARK.table(name);
  }

  private static CatalogStorageFormat storage(
      String location, Layout layout, Map<String, String> options) {
    return new CatalogStorageFormat(
        Option.apply(CatalogUtils.stringToURI(location)),
        Option.apply(layout.inputFormat()),
        Option.apply("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"),
        Option.apply(layout.serde()),
        false,
        map(options));
  }

  private static scala.collection.immutable.Map<String, String> map(Map<String, String> map) {
    return mapAsScalaMap(map).toMap(scala.Predef.$conforms());
  }
}
