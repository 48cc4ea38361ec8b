package dev.calve.e2e.catalogs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.e2e.deploy.Installation;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.aws.Minio;
import dev.calve.storage.AwsClients;
import dev.calve.storage.StorageSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A table's whole life on Glue. S3 is moto's here, since MinIO has no archive tiers. */
@Tag("external")
class GlueTest {
  private static Aws aws;
  private static S3Client s3;
  private static Database db;
  private static Engine engine;
  private static Catalog catalog;

  @BeforeAll
  static void start() {
    aws = new Aws(false);
    s3 =
        new AwsClients(new StorageSettings(Map.of(), aws.environment))
            .configure(S3Client.builder(), "s3", Region.of(Minio.REGION))
            .forcePathStyle(true)
            .build();
    s3.createBucket(r -> r.bucket("lake"));
    db = Lake.database("glue");
    db.sql(
        "CREATE TABLE ${db}.model (id INT, seen TIMESTAMP) PARTITIONED BY (day STRING) STORED AS PARQUET",
        "INSERT INTO ${db}.model VALUES (1, now(), 'a'), (2, now(), 'b')");
    aws.createDatabase(db.name());
    engine = Lake.openEngine("glue", Map.of(), aws.environment);
    catalog = Catalogs.open("glue", Map.of(), aws.environment, aws.storage);
  }

  @AfterAll
  static void stop() {
    engine.close();
    aws.close();
  }

  private static TableName table(String name) {
    TableName table = TableName.parse(db.table(name));
    aws.copy(db.table("model"), table, "s3");
    return table;
  }

  private static TableStatus run(Action action, TableName table) {
    return engine.run(Request.of(table, action, Options.DEFAULTS), ProgressListener.NONE);
  }

  private static void expect(Action action, TableName table, Phase phase) {
    TableStatus status = run(action, table);
    assertThat(status.phase()).as("%s: %s", action, status).isEqualTo(phase);
  }

  private static int partitions(TableName table) {
    return aws.glue
        .getPartitions(r -> r.databaseName(table.database()).tableName(table.table()))
        .partitions()
        .size();
  }

  /** What a commit by Trino leaves of an entry's parameters. */
  private static void stripParameters(TableName table) {
    var entry =
        aws.glue.getTable(r -> r.databaseName(table.database()).name(table.table())).table();
    aws.glue.updateTable(
        r ->
            r.databaseName(table.database())
                .tableInput(
                    t ->
                        t.name(table.table())
                            .tableType(entry.tableType())
                            .storageDescriptor(entry.storageDescriptor())
                            .parameters(
                                Map.of(
                                    "table_type",
                                    "ICEBERG",
                                    "metadata_location",
                                    entry.parameters().get("metadata_location")))));
  }

  @Test
  void goesThereAndBackAndThereForGood() {
    TableName table = table("life");
    TableName snapshot = TableName.parse(table + "_iceberg");
    HiveTable hive = catalog.find(table).orElseThrow().table();
    assertThat(run(Action.ASSESS, table).findings())
        .extracting(Finding::code)
        .contains(Code.ACCESS_GRANTS, Code.TRINO_TIMESTAMPS);

    expect(Action.SNAPSHOT, table, Phase.SHADOWING);
    stripParameters(snapshot);
    expect(Action.CUTOVER, table, Phase.CONVERTED);
    assertThat(catalog.find(snapshot)).isEmpty();

    stripParameters(table);
    assertThat(engine.status(table, Options.DEFAULTS).findings())
        .extracting(Finding::code)
        .contains(Code.FENCE_REMOVED);
    assertThat(run(Action.SYNC, table).findings()).noneMatch(Finding::blocks);

    stripParameters(table);
    expect(Action.ROLLBACK, table, Phase.ROLLED_BACK);
    assertThat(catalog.find(table).orElseThrow().table().layout()).isEqualTo(hive.layout());
    assertThat(partitions(table)).isEqualTo(2);

    expect(Action.MIGRATE, table, Phase.CONVERTED);
    expect(Action.FINALIZE, table, Phase.FINALIZED);
    assertThat(partitions(table)).isZero();
    assertThat(catalog.operations(table).current().currentSnapshot().summary())
        .containsEntry("total-records", "2");
  }

  @ParameterizedTest
  @CsvSource({"archived, old, GLACIER, ARCHIVED_FILES", "odd_key, a#1, STANDARD, UNPORTABLE_PATH"})
  void anObjectOutOfReachBlocks(String name, String key, String tier, Code code) {
    TableName table = table(name);
    s3.putObject(
        r ->
            r.bucket("lake")
                .key("%s/%s/day=a/%s".formatted(db.name(), name, key))
                .storageClass(tier),
        RequestBody.fromString("rows"));

    assertThat(run(Action.MIGRATE, table).findings())
        .filteredOn(Finding::blocks)
        .extracting(Finding::code)
        .containsExactly(code);
    assertThat(catalog.find(table).orElseThrow().table().iceberg()).isFalse();
  }

  @Test
  void anExpiryRuleBlocksUntilItIsAccepted() throws IOException {
    TableName table = table("expiring");
    s3.putBucketLifecycleConfiguration(
        r ->
            r.bucket("lake")
                .lifecycleConfiguration(
                    c ->
                        c.rules(
                            rule ->
                                rule.id("old")
                                    .status("Enabled")
                                    .filter(f -> f.prefix(db.name() + "/expiring/"))
                                    .expiration(e -> e.days(30)))));
    // The package's job jar has an AWS SDK of its own, relocated.
    Calve calve =
        new Calve(Installation.calve().script(), aws.environment).with("CALVE_CATALOG", "glue");

    assertThat(calve.run("migrate", table.toString()).expect(3).out()).contains("LIFECYCLE_RULE");
    Calve.Result accepted =
        calve.run("migrate", table.toString(), "--accept", "LIFECYCLE_RULE", "--verbose").expect(0);

    assertThat(accepted.out() + accepted.err()).doesNotContain(Minio.SECRET_KEY);
    aws.storage.walk(
        "s3://lake/" + db.name() + "/expiring-calve",
        file ->
            assertThat(
                    new String(
                        aws.storage.read(file.location()).orElseThrow(),
                        StandardCharsets.ISO_8859_1))
                .doesNotContain(Minio.SECRET_KEY));
    assertThat(catalog.find(table).orElseThrow().table().iceberg()).isTrue();
  }
}
