package dev.calve.catalog.glue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.catalog.CatalogContract;
import dev.calve.catalog.Catalogs;
import dev.calve.catalog.Fault;
import dev.calve.catalog.Samples;
import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.storage.AwsClients;
import dev.calve.storage.StorageSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

class GlueCatalogTest extends CatalogContract {
  private FakeGlue fake;
  private GlueClient raw;
  private Map<String, String> environment;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    warehouse = folder;
    fake = new FakeGlue();
    environment =
        Map.of(
            "AWS_ENDPOINT_URL",
            fake.endpoint(),
            "AWS_REGION",
            "eu-west-1",
            "AWS_ACCESS_KEY_ID",
            "dummy",
            "AWS_SECRET_ACCESS_KEY",
            "hush");
    raw =
        new AwsClients(new StorageSettings(Map.of(), environment))
            .configure(GlueClient.builder(), "glue", Region.EU_WEST_1)
            .build();
    catalog = open(Map.of());
  }

  private Catalog open(Map<String, String> conf) {
    return Catalogs.open("glue", conf, environment, storage);
  }

  @AfterAll
  void stop() {
    fake.close();
  }

  @Override
  protected void create(HiveTable table, List<Partition> partitions) {
    Table model =
        Table.builder()
            .description("Orders")
            .retention(9)
            .lastAccessTime(Instant.ofEpochSecond(5))
            .build();
    raw.createTable(
        r -> r.databaseName(Samples.DATABASE).tableInput(GlueDefinitions.restored(model, table)));
    for (Partition partition : partitions) {
      raw.batchCreatePartition(
          r ->
              r.databaseName(Samples.DATABASE)
                  .tableName(table.name().table())
                  .partitionInputList(
                      p ->
                          p.values(partition.values())
                              .storageDescriptor(
                                  GlueDefinitions.storage(
                                      null, partition.location(), partition.layout()))));
    }
  }

  private Table rawTable(TableName name) {
    return raw.getTable(r -> r.databaseName(name.database()).name(name.table())).table();
  }

  private void change(TableName name, UnaryOperator<TableInput.Builder> change) {
    raw.updateTable(
        r ->
            r.databaseName(name.database())
                .tableInput(change.apply(GlueDefinitions.input(rawTable(name))).build()));
  }

  @Override
  protected void set(TableName name, String key, String value) {
    Map<String, String> parameters = new HashMap<>(rawTable(name).parameters());
    parameters.put(key, value);
    change(name, table -> table.parameters(parameters));
  }

  /** Glue has no rename: Iceberg creates a copy of the entry, and deletes the old one. */
  @Override
  protected void rename(TableName from, TableName to) {
    raw.createTable(
        r ->
            r.databaseName(to.database())
                .tableInput(GlueDefinitions.input(rawTable(from)).name(to.table()).build()));
    raw.deleteTable(r -> r.databaseName(from.database()).name(from.table()));
  }

  @Override
  protected AtomicInteger inject(Fault fault, int times) {
    return fake.interfere(
        "UpdateTable",
        times,
        call -> {
          if (fault == Fault.REPLY_LOST) {
            var unused = call.get();
          }
          return null;
        });
  }

  private Entry newIndexed() throws Exception {
    TableName name = newHive("1").table().name();
    for (String index : List.of("crawler_partition_index", "mine")) {
      raw.createPartitionIndex(
          r ->
              r.databaseName(name.database())
                  .tableName(name.table())
                  .partitionIndex(i -> i.indexName(index).keys("day")));
      indexes(name);
    }
    return entry(name);
  }

  private List<String> indexes(TableName name) {
    return raw
        .getPartitionIndexes(r -> r.databaseName(name.database()).tableName(name.table()))
        .partitionIndexDescriptorList()
        .stream()
        .map(index -> index.indexName())
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "EXTERNAL_TABLE, , false", "MANAGED_TABLE, , true", ", , true",
    "EXTERNAL_TABLE, FALSE, true", "EXTERNAL_TABLE, false, true", "EXTERNAL_TABLE, no, true",
    "MANAGED_TABLE, TRUE, false", "MANAGED_TABLE, true, false", ", True, false"
  })
  void theParameterDecidesWhatIsManaged(String type, String external, boolean managed)
      throws Exception {
    TableName name = newHive().table().name();
    change(
        name,
        table ->
            table
                .tableType(type)
                .parameters(external == null ? Map.of() : Map.of("EXTERNAL", external)));
    Entry hive = entry(name);

    convert(hive);

    assertThat(hive.table().managed()).isEqualTo(managed);
    assertThat(entry(name).table().managed()).isFalse();
    catalog.rollBack(entry(name), hive, hive.table());
    assertThat(entry(name).table()).isEqualTo(hive.table());
  }

  @Test
  void theEntryIsWhatIcebergsOwnCatalogWrites() throws Exception {
    Entry hive = newHive();
    TableName name = hive.table().name();
    convert(hive);
    iceberg(name)
        .updateSchema()
        .deleteColumn("code")
        .addColumn("price", Types.DecimalType.of(9, 2))
        .commit();
    Table ours = rawTable(name);
    org.apache.iceberg.catalog.Catalog stock =
        CatalogUtil.loadCatalog(
            "org.apache.iceberg.aws.glue.GlueCatalog",
            "stock",
            Map.of(
                "glue.endpoint", fake.endpoint(),
                "client.region", "eu-west-1",
                "client.credentials-provider",
                    "software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider",
                "http-client.type", "urlconnection",
                "io-impl", "org.apache.iceberg.hadoop.HadoopFileIO"),
            new Configuration());

    stock
        .loadTable(TableIdentifier.of(name.database(), name.table()))
        .updateProperties()
        .set("a", "b")
        .commit();

    Table theirs = rawTable(name);
    assertThat(ours.storageDescriptor().columns()).isEqualTo(theirs.storageDescriptor().columns());
    assertThat(ours.storageDescriptor().location())
        .isEqualTo(theirs.storageDescriptor().location());
    assertThat(theirs.parameters().keySet()).isEqualTo(ours.parameters().keySet());
    assertThat(ours.partitionKeys()).isEmpty();
    assertThat(List.of(ours.description(), ours.retention(), ours.lastAccessTime()))
        .containsExactly("Orders", 9, Instant.ofEpochSecond(5));
    assertThat(iceberg(name).properties()).containsEntry("a", "b");
  }

  @Test
  void aChangeBetweenReadAndWriteIsNeverOverwritten() throws Exception {
    Entry changed = newHive();
    Entry inserted = newHive();

    fake.interfere(
        "UpdateTable",
        1,
        call -> {
          set(changed.table().name(), "team", "blue");
          return call.get();
        });
    assertThatThrownBy(() -> convert(changed)).isInstanceOf(CommitFailedException.class);
    AtomicInteger left =
        fake.interfere(
            "UpdateTable",
            1,
            call -> {
              set(inserted.table().name(), "numRows", "9");
              return call.get();
            });
    convert(inserted);

    assertThat(entry(changed.table().name()).table().properties())
        .containsEntry("team", "blue")
        .doesNotContainKey("table_type");
    assertThat(left).hasValue(0);
    assertThat(entry(inserted.table().name()).table().iceberg()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"OperationTimeoutException", "InternalServiceException"})
  void aWriteThatTimedOutIsFoundBeneathLaterCommits(String code) throws Exception {
    Entry hive = newHive();
    TableName name = hive.table().name();
    fake.interfere(
        "UpdateTable",
        1,
        call -> {
          var unused = call.get();
          iceberg(name).updateProperties().set("a", "1").commit();
          iceberg(name).updateProperties().set("a", "2").commit();
          throw new FakeGlue.Refusal(code, "Too slow.");
        });

    convert(hive);

    assertThat(iceberg(name).properties()).containsEntry("a", "2");
  }

  @Test
  void listsEveryPartitionOnceThroughSegmentsAndThrottling() throws Exception {
    Entry hive = newHive();
    List<Partition> wanted =
        IntStream.range(0, 230).mapToObj(day -> Samples.partition(hive.table(), "" + day)).toList();
    catalog.replacePartitions(entry(hive.table().name()), hive, List.of(wanted));
    fake.calls.clear();
    AtomicInteger left = fake.refuse("GetPartitions", 3, "ThrottlingException", "Rate exceeded");

    assertThat(Samples.partitions(catalog, hive.table().name()))
        .containsExactlyInAnyOrderElementsOf(wanted);

    assertThat(left).hasValue(0);
    assertThat(fake.calls("GetPartitions"))
        .extracting(call -> call.body().at("/Segment/SegmentNumber").asInt(-1))
        .contains(0, 1, 2, 3, 4);
  }

  @Test
  void indexesGoAtTheCutOverAndComeBack() throws Exception {
    Entry hive = newIndexed();
    TableName name = hive.table().name();
    assertThat(catalog.findings(hive))
        .extracting(Finding::code)
        .containsExactly(Code.PARTITION_INDEXES);

    convert(hive);
    assertThat(indexes(name)).isEmpty();
    catalog.rollBack(entry(name), hive, hive.table());

    assertThat(indexes(name)).containsExactly("crawler_partition_index", "mine");
    assertThat(entry(name).table()).isEqualTo(hive.table());
  }

  private Entry newRegistered() throws Exception {
    TableName name = newIndexed().table().name();
    StorageDescriptor storage =
        rawTable(name).storageDescriptor().toBuilder()
            .columns(List.of())
            .schemaReference(
                schema -> schema.schemaVersionId("6f1c2b9e-0000-4000-8000-000000000000"))
            .build();
    change(name, table -> table.storageDescriptor(storage));
    return entry(name);
  }

  @Test
  void aSchemaRegistryTableGoesBackToItsSchema() throws Exception {
    Entry hive = newRegistered();
    TableName name = hive.table().name();

    convert(hive);
    catalog.replacePartitions(
        entry(name), hive, List.of(List.of(Samples.partition(hive.table(), "2"))));
    catalog.rollBack(entry(name), hive, hive.table());
    catalog.relocate(entry(name), hive.table().at(hive.table().location() + "2"));

    assertThat(rawTable(name).storageDescriptor().schemaReference()).isNotNull();
    assertThat(entry(name).table().layout().columns()).isEqualTo(hive.table().layout().columns());
  }

  @Test
  void columnsThatDifferFromTheRegistrysReplaceIt() throws Exception {
    Entry hive = newRegistered();
    HiveTable wider =
        hive.table()
            .withColumns(
                List.of(new Column("id", "bigint", null), new Column("added", "int", null)));

    convert(hive);
    catalog.rollBack(entry(wider.name()), hive, wider);

    assertThat(rawTable(wider.name()).storageDescriptor().schemaReference()).isNull();
    assertThat(entry(wider.name()).table().layout().columns()).isEqualTo(wider.layout().columns());
  }

  @Test
  void aNameThatIcebergsCatalogRefusesByDefaultIsNamed() throws Exception {
    TableName name = new TableName(Samples.DATABASE, "with-hyphen");
    rename(newHive().table().name(), name);

    assertThat(catalog.findings(entry(name)))
        .extracting(Finding::code)
        .containsExactly(Code.GLUE_NAME);
  }

  @Test
  void aVeryWideTableListsItsColumnsWithoutIcebergsParameters() throws Exception {
    TableName name = newHive().table().name();
    convert(entry(name));
    int before = rawTable(name).storageDescriptor().columns().size();
    UpdateSchema update = iceberg(name).updateSchema();
    IntStream.range(0, 4_000).forEach(i -> update.addColumn("c" + i, Types.LongType.get()));

    update.commit();

    assertThat(rawTable(name).storageDescriptor().columns()).hasSize(before + 4_000);
  }

  @ParameterizedTest
  @CsvSource({"Compaction, false", "Retention, true", "OrphanFileDeletion, false"})
  void theCatalogsOwnOptimizersAreNamed(String optimizer, boolean blocks) throws Exception {
    Entry hive = newHive();
    fake.state.optimization.put(optimizer, Map.of("enabled", "true"));
    List<Finding> findings = open(Map.of()).findings(hive);
    fake.state.optimization.clear();

    assertThat(findings).extracting(Finding::code).containsExactly(Code.TABLE_OPTIMIZER);
    assertThat(findings).extracting(Finding::blocks).containsExactly(blocks);
  }

  @Test
  void indexesAreRememberedByACutOverThatDied() throws Exception {
    Entry hive = newIndexed();
    TableName name = hive.table().name();
    AtomicInteger left =
        fake.interfere(
            "UpdateTable",
            100,
            call ->
                rawTable(name).parameters().containsKey(PartitionIndexes.DELETED)
                    ? null
                    : call.get());
    assertThatThrownBy(() -> convert(hive)).isInstanceOf(CommitStateUnknownException.class);
    left.set(0);
    assertThat(indexes(name)).isEmpty();

    Entry again = entry(name);
    convert(again);
    catalog.rollBack(entry(name), again, again.table());

    assertThat(indexes(name)).hasSize(2);
  }

  @Test
  void aRefusedCutOverLeavesTheSourceAsItWas() throws Exception {
    Entry hive = newIndexed();
    TableName name = hive.table().name();
    AtomicInteger updates = new AtomicInteger();
    fake.interfere(
        "UpdateTable",
        2,
        call -> {
          if (updates.incrementAndGet() == 2) {
            throw new FakeGlue.Refusal("InvalidInputException", "Cannot change the table type.");
          }
          return call.get();
        });

    assertThatThrownBy(() -> convert(hive))
        .hasMessageContainingAll(
            "glue:UpdateTable on " + name, "Cannot change the table type", "calve snapshot");

    assertThat(rawTable(name).parameters()).doesNotContainKey(PartitionIndexes.DELETED);
    assertThat(entry(name).table()).isEqualTo(hive.table());
    assertThat(indexes(name)).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      TargetTable | {"CatalogId": "1", "DatabaseName": "d", "Name": "t"} | RESOURCE_LINK
      FederatedTable | {"Identifier": "t"} | FEDERATED_TABLE
      TableType | "GOVERNED" | GOVERNED_TABLE
      IsRegisteredWithLakeFormation | true | ACCESS_GRANTS
      """)
  void specialTablesAreBlocked(String field, String json, Code code) throws Exception {
    TableName name = newHive().table().name();
    fake.state.stamp(name, field, Json.read(json, JsonNode.class));

    assertThat(catalog.findings(entry(name)))
        .singleElement()
        .matches(Finding::blocks)
        .extracting(Finding::code)
        .isEqualTo(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      "DatabaseName": "shop", "Targets": {"S3Targets": [{"Path": "s3://lake/shop"}]} | true
      "DatabaseName": "shop", "Targets": {"S3Targets": [{"Path": "s3://lake/sh"}]} | false
      "DatabaseName": "other", "Targets": {"S3Targets": [{"Path": "s3://lake/"}]} | false
      "DatabaseName": "shop", "Targets": {"S3Targets": [{"Path": "s3://lake/", "Exclusions": ["shop/t/**"]}]} | false
      "Targets": {"CatalogTargets": [{"DatabaseName": "shop", "Tables": ["NAME"]}]} | true
      "Targets": {"CatalogTargets": [{"DatabaseName": "shop", "Tables": ["NAME"]}]}, "SchemaChangePolicy": {"UpdateBehavior": "LOG"} | false
      """)
  void aCrawlerThatWouldOverwriteTheEntryBlocks(String crawler, boolean blocks) throws Exception {
    TableName name = newHive().table().name();
    change(name, table -> table.storageDescriptor(sd -> sd.location("s3a://lake/shop/t")));
    fake.state.crawlers.add(
        Json.read(
            "{\"Name\": \"nightly\", " + crawler.replace("NAME", name.table()) + "}",
            JsonNode.class));

    List<Finding> findings = open(Map.of()).findings(entry(name));

    fake.state.crawlers.clear();
    assertThat(findings)
        .extracting(Finding::code)
        .isEqualTo(blocks ? List.of(Code.CRAWLER) : List.of());
  }

  @Test
  void aCrawlersMarkCountsWhereCrawlersCannotBeListed() throws Exception {
    TableName name = newHive().table().name();
    set(name, "UPDATED_BY_CRAWLER", "nightly");
    fake.refuse("GetCrawlers", 1, "AccessDeniedException", "No.");

    assertThat(open(Map.of()).findings(entry(name)))
        .extracting(Finding::code)
        .containsExactly(Code.CRAWLER);
  }

  @ParameterizedTest
  @CsvSource({
    "AccessDeniedException, User: bob is not authorized, User: bob is not authorized",
    "ExpiredTokenException, The token hush has expired, have expired",
    "InvalidSignatureException, The canonical request held hush, are wrong"
  })
  void aRefusalNamesActionAndResourceAndNoSecret(String code, String said, String shown) {
    fake.refuse("GetTable", 1, code, said);

    assertThatThrownBy(() -> catalog.find(new TableName("shop", "x")))
        .isInstanceOf(CalveException.class)
        .hasMessageContainingAll("glue:GetTable on shop.x in eu-west-1", shown)
        .satisfies(
            e ->
                assertThat(org.assertj.core.util.Throwables.getStackTrace(e))
                    .doesNotContain("hush"));
  }

  @Test
  void everyCallCarriesTheCatalogIdAndTheAssumedRole() throws Exception {
    Entry hive = newIndexed();
    Catalog other =
        open(
            Map.of(
                "glue.id",
                "123456789012",
                "client.assume-role.arn",
                "arn:aws:iam::123456789012:role/calve",
                "client.assume-role.external-id",
                "ext"));
    TableMetadata staged = Samples.stage(storage, hive.table());
    fake.calls.clear();

    other.databases();
    other.tables(Samples.DATABASE);
    other.cutOver(hive, staged, Map.of());
    Entry converted = other.find(hive.table().name()).orElseThrow();
    other.replacePartitions(
        converted, hive, List.of(List.of(Samples.partition(hive.table(), "2"))));
    other.rollBack(converted, hive, hive.table());
    other.unregister(hive.table().name());

    assertThat(fake.calls.get(0).body().asText()).contains("AssumeRole", "ExternalId=ext");
    assertThat(fake.calls.subList(1, fake.calls.size()))
        .allMatch(
            call ->
                call.body().path("CatalogId").asText().equals("123456789012")
                    && call.authorization().contains("ASSUMED"));
  }
}
