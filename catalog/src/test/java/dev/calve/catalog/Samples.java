package dev.calve.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.catalog.api.Catalog;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Hive tables with files on disk, and Iceberg metadata for them. */
public final class Samples {
  public static final String DATABASE = "shop";
  public static final Map<String, String> MARKS = Map.of("calve.record", "file:/records/1");
  public static final Layout LAYOUT =
      new Layout(
          List.of(
              new Column("id", "bigint", "the key"),
              new Column("tiny", "tinyint", null),
              new Column("code", "varchar(3)", null),
              new Column("sizes", "array<smallint>", null),
              new Column("seen", "timestamp", null)),
          "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
          "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
          "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
          Map.of("serialization.format", "1"),
          List.of());
  public static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get(), "the key"),
          column(2, "tiny", Types.IntegerType.get()),
          column(3, "code", Types.StringType.get()),
          column(4, "sizes", Types.ListType.ofOptional(7, Types.IntegerType.get())),
          column(5, "seen", Types.TimestampType.withZone()),
          column(6, "day", Types.StringType.get()));

  private static final AtomicInteger NUMBER = new AtomicInteger();

  private Samples() {}

  private static Types.NestedField column(int id, String name, Type type) {
    return Types.NestedField.optional(id, name, type);
  }

  public static TableName newName() {
    return new TableName(DATABASE, "t" + NUMBER.incrementAndGet());
  }

  /** Managed and partitioned, at the place where a metastore would put it. */
  public static HiveTable hive(Path warehouse) {
    TableName name = newName();
    return new HiveTable(
        name,
        "MANAGED_TABLE",
        true,
        "billing",
        "file:" + warehouse.resolve(DATABASE + ".db").resolve(name.table()),
        LAYOUT,
        List.of(new Column("day", "string", null)),
        Map.of(
            "comment", "Orders", "team", "red", "spark.sql.sources.schema", "{}", "numRows", "7"));
  }

  public static HiveTable at(HiveTable table, TableName name, String location, Layout layout) {
    return new HiveTable(
        name,
        table.type(),
        table.managed(),
        table.owner(),
        location,
        layout,
        table.partitionKeys(),
        table.properties());
  }

  public static Partition partition(HiveTable table, String day) {
    return new Partition(
        List.of(day), table.location() + "/p" + Math.abs((long) day.hashCode()), LAYOUT, Map.of());
  }

  public static TableMetadata stage(Storage storage, HiveTable table) {
    return stage(storage, table.location() + "-calve/iceberg", SCHEMA);
  }

  public static TableMetadata stage(Storage storage, String location, Schema schema) {
    TableMetadata metadata =
        TableMetadata.newTableMetadata(
            schema,
            PartitionSpec.builderFor(schema).identity("day").build(),
            SortOrder.unsorted(),
            location,
            Map.of(
                "engine.hive.enabled",
                "true",
                "gc.enabled",
                "false",
                "calve.record",
                MARKS.get("calve.record")));
    String file = location + "/metadata/00000-" + UUID.randomUUID() + ".metadata.json";
    TableMetadataParser.write(metadata, storage.io().newOutputFile(file));
    return TableMetadataParser.read(storage.io(), file);
  }

  public static List<Partition> partitions(Catalog catalog, TableName name) {
    List<Partition> all = new ArrayList<>();
    catalog.partitions(
        catalog.find(name).orElseThrow().table(),
        page -> {
          assertThat(page).hasSizeLessThanOrEqualTo(1000);
          all.addAll(page);
        });
    return all;
  }
}
