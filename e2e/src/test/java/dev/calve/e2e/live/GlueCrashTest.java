package dev.calve.e2e.live;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.core.table.TableName;
import dev.calve.e2e.catalogs.Aws;
import dev.calve.e2e.harness.Lake;
import dev.calve.storage.LiveFiles;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;

/** Deaths on moto's Glue, with the files on the local disk. */
@Tag("external")
@Tag("slow")
class GlueCrashTest extends CrashMatrix {
  private static final String PARQUET = "org.apache.hadoop.hive.ql.io.parquet.";

  private final Aws aws = new Aws(false);
  private final Catalog catalog = Catalogs.open("glue", Map.of(), aws.environment, aws.storage);
  private final Faults faults =
      new Faults(
          URI.create(aws.moto.endpoint()).getPort(),
          port -> {
            Map<String, String> variables = new HashMap<>(aws.environment);
            variables.put("AWS_ENDPOINT_URL", "http://127.0.0.1:" + port);
            return Lake.settings("glue", Map.of(), variables);
          });

  @BeforeAll
  void createDatabase() {
    aws.createDatabase(Orders.named().name().database());
  }

  @AfterAll
  void stopAws() {
    aws.close();
  }

  @Override
  Faults faults() {
    return faults;
  }

  @Override
  Orders create() {
    Orders orders = Orders.named().on(faults.engine());
    orders.landFirstRows();
    TableName name = orders.name();
    aws.glue.createTable(
        r ->
            r.databaseName(name.database())
                .tableInput(
                    t ->
                        t.name(name.table())
                            .tableType("EXTERNAL_TABLE")
                            .parameters(Map.of("EXTERNAL", "TRUE"))
                            .partitionKeys(column("dt", "string"))
                            .storageDescriptor(storage(orders.folder()))));
    for (String day : List.of("d1", "d2")) {
      aws.glue.createPartition(
          r ->
              r.databaseName(name.database())
                  .tableName(name.table())
                  .partitionInput(
                      p ->
                          p.values(day)
                              .storageDescriptor(storage(orders.folder().resolve("dt=" + day)))));
    }
    return orders;
  }

  private static StorageDescriptor storage(Path folder) {
    return StorageDescriptor.builder()
        .location("file:" + folder)
        .columns(column("id", "bigint"), column("name", "string"))
        .inputFormat(PARQUET + "MapredParquetInputFormat")
        .outputFormat(PARQUET + "MapredParquetOutputFormat")
        .serdeInfo(serde -> serde.serializationLibrary(PARQUET + "serde.ParquetHiveSerDe"))
        .build();
  }

  private static Column column(String name, String type) {
    return Column.builder().name(name).type(type).build();
  }

  /** Stock Spark has no Glue client, so it is given the files that the entry leads to. */
  @Override
  List<String> rows(Orders orders) {
    List<String> reads = new ArrayList<>();
    BiConsumer<String, Object> read =
        (files, day) -> reads.add("SELECT id, name, '%s' FROM parquet.`%s`".formatted(day, files));
    if (orders.entry().iceberg()) {
      new LiveFiles(((BaseTable) table(orders)).operations().current(), table(orders).io())
          .plan(
              task ->
                  read.accept(
                      task.file().location(), task.file().partition().get(0, Object.class)));
    } else {
      catalog.partitions(
          catalog.find(orders.name()).orElseThrow().table(),
          page ->
              page.forEach(
                  partition -> read.accept(partition.location(), partition.values().get(0))));
    }
    return Lake.spark().sql(String.join(" UNION ALL ", reads)).lines();
  }

  @Override
  void insert(Orders orders) {
    Path file =
        Orders.put(
            Orders.template(4), orders.home().resolve("iceberg/data/dt=d2/inserted.parquet"));
    BaseTable table = table(orders);
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath("file:" + file)
                .withFileSizeInBytes(file.toFile().length())
                .withRecordCount(1)
                .withPartitionPath("dt=d2")
                .build())
        .commit();
  }

  private BaseTable table(Orders orders) {
    return new BaseTable(catalog.operations(orders.name()), orders.name().toString());
  }
}
