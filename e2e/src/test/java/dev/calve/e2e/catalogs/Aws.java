package dev.calve.e2e.catalogs;

import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.aws.Minio;
import dev.calve.sandbox.aws.Moto;
import dev.calve.storage.AwsClients;
import dev.calve.storage.Storage;
import dev.calve.storage.StorageSettings;
import dev.calve.storage.Storages;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;

/** moto as Glue, and MinIO or moto as S3. Tables lie in the bucket {@code lake}. */
public final class Aws implements AutoCloseable {
  public final Moto moto = new Moto(Lake.folder("moto"));
  final Optional<Minio> minio;
  public final Map<String, String> environment;
  public final Storage storage;
  public final GlueClient glue;

  public Aws(boolean withMinio) {
    minio = withMinio ? Optional.of(new Minio(Lake.folder("minio"), "lake")) : Optional.empty();
    environment =
        Map.of(
            "AWS_ENDPOINT_URL",
            moto.endpoint(),
            "AWS_ENDPOINT_URL_S3",
            minio.map(Minio::endpoint).orElse(moto.endpoint()),
            "AWS_REGION",
            Minio.REGION,
            "AWS_ACCESS_KEY_ID",
            Minio.ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY",
            Minio.SECRET_KEY,
            "AWS_EC2_METADATA_DISABLED",
            "true");
    storage = Storages.open(Map.of(), environment);
    glue =
        new AwsClients(new StorageSettings(Map.of(), environment))
            .configure(GlueClient.builder(), "glue", Region.of(Minio.REGION))
            .build();
  }

  public void createDatabase(String name) {
    glue.createDatabase(r -> r.databaseInput(d -> d.name(name).locationUri("s3://lake/" + name)));
  }

  /** Copies a table of the shared metastore here. */
  void copy(String table, TableName name, String scheme) {
    Copies.Copy copy =
        Copies.of(
            table,
            name,
            "%s://lake/%s/%s".formatted(scheme, name.database(), name.table()),
            storage);
    register(copy.table(), copy.partitions());
  }

  /** Enters a table whose files exist. */
  void register(HiveTable hive, List<Partition> partitions) {
    TableName name = hive.name();
    glue.createTable(
        r ->
            r.databaseName(name.database())
                .tableInput(
                    t ->
                        t.name(name.table())
                            .tableType(hive.type())
                            .parameters(hive.properties())
                            .partitionKeys(columns(hive.partitionKeys()))
                            .storageDescriptor(storage(hive.location(), hive.layout()))));
    for (Partition partition : partitions) {
      glue.createPartition(
          r ->
              r.databaseName(name.database())
                  .tableName(name.table())
                  .partitionInput(
                      p ->
                          p.values(partition.values())
                              .storageDescriptor(
                                  storage(partition.location(), partition.layout()))));
    }
  }

  /** Glue gives every entry a number of buckets. moto does not, and Trino relies on it. */
  void completeView(String database, String name) {
    var view = glue.getTable(r -> r.databaseName(database).name(name)).table();
    glue.updateTable(
        r ->
            r.databaseName(database)
                .tableInput(
                    t ->
                        t.name(name)
                            .owner(view.owner())
                            .tableType(view.tableType())
                            .parameters(view.parameters())
                            .viewOriginalText(view.viewOriginalText())
                            .viewExpandedText(view.viewExpandedText())
                            .storageDescriptor(
                                view.storageDescriptor().toBuilder().numberOfBuckets(0).build())));
  }

  static StorageDescriptor storage(String location, Layout layout) {
    return StorageDescriptor.builder()
        .location(location)
        .columns(columns(layout.columns()))
        .inputFormat(layout.inputFormat())
        .outputFormat(layout.outputFormat())
        .serdeInfo(
            serde ->
                serde.serializationLibrary(layout.serde()).parameters(layout.serdeProperties()))
        .numberOfBuckets(0)
        .build();
  }

  static List<Column> columns(List<dev.calve.core.table.Column> columns) {
    return columns.stream()
        .map(column -> Column.builder().name(column.name()).type(column.type()).build())
        .toList();
  }

  /** What a Trino catalog needs in order to work here. moto ignores segments. */
  String trinoProperties() {
    return """
        hive.metastore.glue.region=%3$s
        hive.metastore.glue.endpoint-url=%1$s
        hive.metastore.glue.aws-access-key=%4$s
        hive.metastore.glue.aws-secret-key=%5$s
        hive.metastore.glue.partitions-segments=1
        hive.s3.endpoint=%2$s
        hive.s3.region=%3$s
        hive.s3.path-style-access=true
        hive.s3.aws-access-key=%4$s
        hive.s3.aws-secret-key=%5$s
        """
        .formatted(
            moto.endpoint(),
            environment.get("AWS_ENDPOINT_URL_S3"),
            Minio.REGION,
            Minio.ACCESS_KEY,
            Minio.SECRET_KEY);
  }

  @Override
  public void close() {
    minio.ifPresent(Minio::close);
    moto.close();
  }
}
