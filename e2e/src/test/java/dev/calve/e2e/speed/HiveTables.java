package dev.calve.e2e.speed;

import dev.calve.e2e.harness.Thrift;
import dev.calve.sandbox.metastore.Metastore;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Registers tables over Thrift, which is far quicker than through Spark. */
final class HiveTables {
  private static final int BATCH = 500;

  private HiveTables() {}

  static void createDatabase(Metastore metastore, Bench.Place place) {
    Thrift.call(
        metastore.port(),
        client -> {
          client.create_database(new Database(place.database(), "", place.folder(), Map.of()));
          return true;
        });
  }

  /** An external Parquet table, partitioned by {@code p}, whose values count from 0. */
  static void create(
      Metastore metastore,
      Bench.Place place,
      String name,
      List<FieldSchema> columns,
      int partitions) {
    String location = place.folder() + "/" + name;
    Table table = new Table();
    table.setDbName(place.database());
    table.setTableName(name);
    table.setOwner("bench");
    table.setTableType("EXTERNAL_TABLE");
    table.setParameters(Map.of("EXTERNAL", "TRUE"));
    table.setPartitionKeys(List.of(new FieldSchema("p", "int", null)));
    table.setSd(parquet(columns, location));
    Thrift.call(
        metastore.port(),
        client -> {
          client.create_table(table);
          for (int from = 0; from < partitions; from += BATCH) {
            List<Partition> rows =
                IntStream.range(from, Math.min(partitions, from + BATCH))
                    .mapToObj(
                        p ->
                            new Partition(
                                List.of("" + p),
                                place.database(),
                                name,
                                0,
                                0,
                                parquet(columns, location + "/p=" + p),
                                Map.of()))
                    .toList();
            AddPartitionsRequest request =
                new AddPartitionsRequest(place.database(), name, rows, false);
            request.setNeedResult(false);
            client.add_partitions_req(request);
          }
          return true;
        });
  }

  private static StorageDescriptor parquet(List<FieldSchema> columns, String location) {
    String classes = "org.apache.hadoop.hive.ql.io.parquet.";
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(columns);
    storage.setLocation(location);
    storage.setNumBuckets(-1);
    storage.setInputFormat(classes + "MapredParquetInputFormat");
    storage.setOutputFormat(classes + "MapredParquetOutputFormat");
    storage.setSerdeInfo(
        new SerDeInfo(
            null, classes + "serde.ParquetHiveSerDe", Map.of("serialization.format", "1")));
    return storage;
  }
}
