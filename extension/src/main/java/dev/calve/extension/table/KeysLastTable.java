package dev.calve.extension.table;

import dev.calve.extension.version.ThisSpark;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A converted table as Spark's queries see it. Where a metastore refused to put added columns
 * before the partition keys, it shows them there all the same.
 */
public final class KeysLastTable extends ThisSpark.CurrentTable {
  /** The table property that has the field ids of the columns to show last. */
  public static final String PROPERTY = "calve.keys-last";

  private final StructType schema;

  public KeysLastTable(Table table) {
    super(table);
    List<String> last = List.of(table.properties().getOrDefault(PROPERTY, "").split(",", -1));
    Schema icebergs = table.schema();
    schema =
        new StructType(
            Stream.of(SparkSchemaUtil.convert(icebergs).fields())
                .sorted(
                    Comparator.comparingInt(
                        column ->
                            last.indexOf(
                                Integer.toString(
                                    icebergs.asStruct().field(column.name()).fieldId()))))
                .toArray(StructField[]::new));
  }

  public static String value(Keys keys) {
    return keys.fields().stream()
        .map(key -> Integer.toString(key.fieldId()))
        .collect(Collectors.joining(","));
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    ScanBuilder builder = super.newScanBuilder(options);
    return new Estimates(table(), schema).around(builder);
  }

  @Override
  @SuppressWarnings("deprecation")
  public StructType schema() {
    return schema;
  }

  /** On Spark 4.1, Iceberg does not derive these from {@link #schema}. */
  @Override
  public Column[] columns() {
    return CatalogV2Util.structTypeToV2Columns(schema);
  }
}
