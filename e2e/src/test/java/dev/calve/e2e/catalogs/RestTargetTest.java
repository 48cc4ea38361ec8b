package dev.calve.e2e.catalogs;

import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.Relay;
import dev.calve.e2e.harness.Thrift;
import dev.calve.e2e.service.Serving;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.product.Service;
import dev.calve.sandbox.spark.SqlFailure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Tables leave the metastore for Iceberg's own REST server. Stock Spark and pyiceberg read them
 * there.
 */
@Tag("external")
class RestTargetTest {
  private static final Options ALL = Options.DEFAULTS.withRewriteAll(true);

  private static RestServer rest;
  private static Relay relay;
  private static String url;
  private static Engine engine;
  private static volatile Function<String, Relay.Fate> network;

  private Database database;

  @BeforeAll
  static void start() {
    rest = new RestServer();
    relay = new Relay(rest.port, request -> network.apply(request));
    url = "http://127.0.0.1:" + relay.port();
    engine =
        Lake.openEngine(
            Lake.metastore().uri(),
            Map.of("calve.target", url, "rest.client.max-retries", "1"),
            Map.of());
  }

  @AfterAll
  static void stop() throws IOException {
    engine.close();
    relay.close();
    rest.close();
  }

  @BeforeEach
  void create() {
    network = request -> Relay.Fate.PASSES;
    database = Lake.database("moving");
    database.sql(
        "CREATE TABLE ${db}.t (id INT, dt STRING) PARTITIONED BY (dt) STORED AS PARQUET",
        "INSERT INTO ${db}.t VALUES (1, 'a'), (2, 'b')");
  }

  private Request request(Action action, Options options) {
    return Request.of(TableName.parse(database.table("t")), action, options);
  }

  private TableStatus run(Action action) {
    return run(request(action, Options.DEFAULTS));
  }

  private static TableStatus run(Request request) {
    return engine.run(request, ProgressListener.NONE);
  }

  /** Through an engine that was given no target. */
  private TableStatus follow(Action action) {
    return Lake.run(action, database.table("t"), Options.DEFAULTS);
  }

  private TableStatus status() {
    return Lake.engine().status(TableName.parse(database.table("t")), Options.DEFAULTS);
  }

  private List<String> there(String statement) {
    return database
        .sql(
            "SET spark.sql.catalog.rest=org.apache.iceberg.spark.SparkCatalog",
            "SET spark.sql.catalog.rest.type=rest",
            "SET spark.sql.catalog.rest.uri=" + rest.url(),
            statement.replace("${t}", "rest.${db}.t"))
        .lines();
  }

  private Map<String, String> oldEntry() {
    return Thrift.table(database.name(), "t").getParameters();
  }

  private void assertMoved(String... rows) {
    assertThat(there("SELECT * FROM ${t}")).containsExactly(rows);
    assertThat(rest.tables(database.name())).containsExactly("t");
    assertThat(oldEntry())
        .containsEntry("calve.moved-to", url)
        .doesNotContainKeys("metadata_location", "calve.in-transit");
  }

  private void assertHive(String... rows) {
    assertThat(Lake.oldSpark().sql("SELECT * FROM " + database.table("t")).lines())
        .containsExactly(rows);
    assertThat(rest.tables(database.name())).isEmpty();
    assertThat(oldEntry()).doesNotContainKey("calve.moved-to");
  }

  @Test
  void aTableIsFollowedThereAndComesBackWithItsWrites() throws Exception {
    expect(run(Action.SNAPSHOT), Phase.SHADOWING);
    database.sql("INSERT INTO ${db}.t VALUES (3, 'c')");
    expect(follow(Action.SYNC), Phase.SHADOWING);
    database.sql(
        "ALTER TABLE ${db}.t SET TBLPROPERTIES ('team' = 'blue')",
        "INSERT OVERWRITE ${db}.t PARTITION (dt = 'c') VALUES (4)");
    expect(follow(Action.SYNC), Phase.SHADOWING);
    assertThat(there("SELECT * FROM ${t}_iceberg")).containsExactly("1|a", "2|b", "4|c");
    assertThat(database.sql("SHOW TABLES IN ${db}").values()).hasSize(1);

    assertThat(codes(expect(follow(Action.CUTOVER), Phase.CONVERTED))).contains(Code.MOVED);
    assertMoved("1|a", "2|b", "4|c");
    assertThat(PyIceberg.readThrough(rest.url(), database.table("t")))
        .containsExactly("[1,\"a\"]", "[2,\"b\"]", "[4,\"c\"]");
    for (String statement :
        List.of(
            "SELECT * FROM ${db}.t",
            "INSERT INTO ${db}.t VALUES (9, 'a')",
            "INSERT INTO ice.${db}.t VALUES (9, 'a')")) {
      assertThatThrownBy(() -> database.sql(statement))
          .as(statement)
          .isInstanceOf(SqlFailure.class);
    }

    there("INSERT INTO ${t} VALUES (5, 'a')");
    there("DELETE FROM ${t} WHERE id = 2");
    landLateFile();
    expect(status(), Phase.CONVERTED, Code.LATE_FILES);
    expect(follow(Action.SYNC), Phase.CONVERTED);
    expect(
        run(
            request(Action.EVOLVE, Options.DEFAULTS)
                .withEvolution(
                    new Evolution(
                        List.of("note=string"),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        "bucket(2, id)",
                        true,
                        null,
                        null))),
        Phase.CONVERTED);
    expect(follow(Action.OPTIMIZE), Phase.CONVERTED);
    expect(follow(Action.VERIFY), Phase.CONVERTED);
    assertThat(there("SELECT id, dt, note FROM ${t}"))
        .containsExactly("1|a|null", "1|a|null", "4|c|null", "5|a|null");

    expect(follow(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertHive("1|null|a", "1|null|a", "4|null|c", "5|null|a");
  }

  /** The files are on local disk, since the REST server reads no S3. */
  @Test
  void aTableLeavesGlueAndComesBackWithItsWrites() throws Exception {
    Request migrate = request(Action.MIGRATE, Options.DEFAULTS);
    HiveTable hive = Lake.engine().describe(migrate.table()).orElseThrow();
    try (Aws aws = new Aws(false);
        Engine glue = Lake.openEngine("glue", Map.of("calve.target", url), aws.environment)) {
      aws.createDatabase(database.name());
      aws.register(
          hive,
          Stream.of("a", "b")
              .map(
                  day ->
                      new Partition(
                          List.of(day), hive.location() + "/dt=" + day, hive.layout(), Map.of()))
              .toList());
      Supplier<Map<String, String>> entry =
          () ->
              aws.glue
                  .getTable(r -> r.databaseName(database.name()).name("t"))
                  .table()
                  .parameters();

      expect(glue.run(migrate, ProgressListener.NONE), Phase.CONVERTED);

      assertThat(entry.get())
          .containsEntry("calve.moved-to", url)
          .doesNotContainKey("metadata_location");
      there("INSERT INTO ${t} VALUES (3, 'c')");
      assertThat(PyIceberg.readThrough(rest.url(), database.table("t")))
          .containsExactly("[1,\"a\"]", "[2,\"b\"]", "[3,\"c\"]");

      expect(
          glue.run(request(Action.ROLLBACK, Options.DEFAULTS), ProgressListener.NONE),
          Phase.ROLLED_BACK);

      assertThat(entry.get()).doesNotContainKeys("calve.moved-to", "table_type");
      assertThat(rest.tables(database.name())).isEmpty();
      assertThat(
              aws.glue
                  .getPartitions(r -> r.databaseName(database.name()).tableName("t"))
                  .partitions())
          .flatMap(
              partition ->
                  database
                      .sql(
                          "SELECT id, '%s' FROM parquet.`%s`"
                              .formatted(
                                  partition.values().get(0),
                                  partition.storageDescriptor().location()))
                      .lines())
          .containsExactlyInAnyOrder("1|a", "2|b", "3|c");
    }
  }

  private void landLateFile() throws IOException {
    Path partition = database.folder().resolve("t/dt=a");
    Files.copy(
        partition.toFile().listFiles((folder, name) -> name.startsWith("part"))[0].toPath(),
        partition.resolve("late"));
  }

  @Test
  void aSnapshotThereMayHaveTheTablesOwnName() {
    expect(
        run(
            request(Action.SNAPSHOT, Options.DEFAULTS)
                .withLifecycle(new LifecycleOptions("t", false, false))),
        Phase.SHADOWING);
    assertThat(there("SELECT * FROM ${t}")).hasSize(2);

    expect(run(Action.CUTOVER), Phase.CONVERTED);
    expect(run(Action.FINALIZE), Phase.FINALIZED);

    assertMoved("1|a", "2|b");
    expect(status(), Phase.FINALIZED);
  }

  @Test
  void vendedCredentialsMustReachEveryFile() throws IOException {
    try (Closeable vending = rest.strict("vend")) {
      TableStatus blocked = expect(run(Action.MIGRATE), Phase.BLOCKED, Code.VENDED_CREDENTIALS);
      assertThat(blocked.findings())
          .anyMatch(finding -> finding.remedy().contains("--rewrite-all"));
      assertHive("1|a", "2|b");

      expect(run(request(Action.MIGRATE, ALL)), Phase.CONVERTED);
    }
    Folders.delete(database.folder().resolve("t"));

    assertMoved("1|a", "2|b");
  }

  @Test
  void aConvertedTableMovesWithItsHistory() throws IOException {
    expect(follow(Action.MIGRATE), Phase.CONVERTED);
    database.sql("INSERT INTO ${db}.t VALUES (3, 'c')");

    try (Closeable vending = rest.strict("vend")) {
      expect(run(Action.MIGRATE), Phase.CONVERTED, Code.VENDED_CREDENTIALS);
      expect(run(request(Action.MIGRATE, ALL)), Phase.CONVERTED);
    }

    assertMoved("1|a", "2|b", "3|c");
    assertThat(there("SELECT id FROM ${t} VERSION AS OF 'calve-cutover'"))
        .containsExactly("1", "2");
    assertThat(run(Action.MIGRATE).summary()).contains("nothing to do");
  }

  @Test
  void aCatalogThatCannotTakeTheTableChangesNothing() throws IOException {
    try (Closeable lacking = rest.strict("no-register");
        Engine fresh =
            Lake.openEngine(Lake.metastore().uri(), Map.of("calve.target", url), Map.of())) {
      assertThat(
              expect(
                      fresh.run(request(Action.MIGRATE, Options.DEFAULTS), ProgressListener.NONE),
                      Phase.BLOCKED,
                      Code.CANNOT_MOVE)
                  .summary())
          .contains("does not offer register");
    }
    assertHive("1|a", "2|b");

    there("CREATE NAMESPACE rest.${db}");
    there("CREATE TABLE ${t} (other INT)");
    expect(run(Action.MIGRATE), Phase.BLOCKED, Code.NAME_TAKEN);
  }

  @Test
  void aNameTakenAtTheLastMomentLeavesTheTableInItsOldCatalog() {
    network =
        request -> {
          if (request.contains("\"name\":\"t\"")) {
            there("CREATE TABLE ${t} (other INT)");
          }
          return Relay.Fate.PASSES;
        };

    expect(run(Action.MIGRATE), Phase.CONVERTED, Code.CANNOT_MOVE);

    assertThat(database.sql("SELECT * FROM ${db}.t").lines()).containsExactly("1|a", "2|b");
  }

  /** From the first request with these words on, the catalog is out of reach. */
  private void cutOffAt(String words, Relay.Fate fate) {
    AtomicBoolean down = new AtomicBoolean();
    network =
        request ->
            down.get()
                ? Relay.Fate.LOST
                : request.matches("(?s).*" + words + ".*") && down.compareAndSet(false, true)
                    ? fate
                    : Relay.Fate.PASSES;
  }

  @ParameterizedTest
  @EnumSource(names = {"LOST", "REPLY_LOST"})
  void aMoveThatBrokeOffIsFinishedByRunningAgain(Relay.Fate fate) {
    cutOffAt("\"name\":\"t\"", fate);
    assertThatThrownBy(() -> run(Action.MIGRATE)).isInstanceOf(CalveException.class);
    expect(status(), Phase.CONVERTING, Code.MOVE_UNFINISHED);
    assertThatThrownBy(() -> database.sql("INSERT INTO ice.${db}.t VALUES (9, 'a')"))
        .isInstanceOf(Exception.class);

    network = request -> Relay.Fate.PASSES;
    expect(run(Action.MIGRATE), Phase.CONVERTED);

    assertMoved("1|a", "2|b");
  }

  @ParameterizedTest
  @CsvSource({
    "destination, LOST",
    "destination, REPLY_LOST",
    "DELETE /v1, LOST",
    "DELETE /v1, REPLY_LOST"
  })
  void aRollbackThatBrokeOffIsFinishedByRunningAgain(String words, Relay.Fate fate) {
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    there("INSERT INTO ${t} VALUES (3, 'a')");
    cutOffAt(words, fate);
    assertThatThrownBy(() -> run(Action.ROLLBACK)).isInstanceOf(CalveException.class);

    network = request -> Relay.Fate.PASSES;
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);

    assertHive("1|a", "2|b", "3|a");
  }

  @Test
  void aCommitJustBeforeTheTableLeavesIsKept() {
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    AtomicBoolean written = new AtomicBoolean();
    network =
        request -> {
          if (request.contains("destination") && !written.getAndSet(true)) {
            there("INSERT INTO ${t} VALUES (3, 'a')");
          }
          return Relay.Fate.PASSES;
        };

    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);

    assertHive("1|a", "2|b", "3|a");
  }

  @Test
  void whatOthersDoToEitherEntryIsReportedAndMended() {
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    there("INSERT INTO ${t} VALUES (3, 'a')");

    Thrift.call(
        client -> {
          var entry = Thrift.table(database.name(), "t");
          entry.putToParameters("metadata_location", "file:/another/table.metadata.json");
          client.alter_table(database.name(), "t", entry);
          return true;
        });
    expect(status(), Phase.CONVERTED, Code.FENCE_REMOVED);
    expect(run(Action.SYNC), Phase.CONVERTED);
    assertMoved("1|a", "2|b", "3|a");

    there("DROP TABLE ${t}");
    expect(run(Action.SYNC), Phase.BLOCKED, Code.TARGET_LOST);
    expect(
        run(
            request(
                Action.SYNC,
                new Options(
                    false,
                    VerifyLevel.SAMPLE,
                    Set.of(Code.TARGET_LOST),
                    Timestamps.AUTO,
                    null,
                    Calendar.AUTO,
                    null))),
        Phase.CONVERTED);
    assertMoved("1|a", "2|b", "3|a");
  }

  @Test
  void aDroppedOldEntryComesBackPointingThere() {
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    Thrift.call(
        client -> {
          client.drop_table(database.name(), "t", false);
          return true;
        });

    expect(follow(Action.SYNC), Phase.CONVERTED);

    assertMoved("1|a", "2|b");
  }

  @Test
  void theCommandSignsInAndShowsItsCredentialsOnlyToItsTarget() throws IOException {
    Calve calve = Calve.onLake();
    String table = database.table("t");
    try (Closeable guarded = rest.strict("sign-in")) {
      assertThat(calve.run("migrate", table, "--target", url).expect(1).err())
          .contains("HTTP 401", "credentials");
      calve
          .run("migrate", table, "--target", url + "/", "--conf", "credential=calve:hush")
          .expect(0);
      calve
          .run(
              "status",
              table,
              "--target",
              url,
              "--conf",
              "rest.auth.type=sigv4",
              "--conf",
              "rest.auth.sigv4.delegate-auth-type=none",
              "--conf",
              "rest.signing-region=eu-west-1",
              "--conf",
              "rest.access-key-id=calve",
              "--conf",
              "rest.secret-access-key=hush")
          .expect(0);
      calve
          .run("status", table, "--target", rest.url(), "--conf", "credential=calve:hush")
          .expect(1);
    }
    assertMoved("1|a", "2|b");
  }

  @Test
  void theServiceConvertsIntoItsTarget() {
    try (Service service =
        Serving.start(
            "target",
            "rules: [{tables: %s, convert: in-place, rewriteAll: true, quietFor: 0}]"
                .formatted(database.table("t")),
            Map.of("CALVE_TARGET", url))) {
      service
          .child()
          .await(
              "it converted the table",
              () ->
                  service
                      .get("/api/v1/tables/" + database.table("t"))
                      .path("phase")
                      .asText()
                      .matches("converted|blocked|failed"));
    }
    Folders.delete(database.folder().resolve("t"));

    assertMoved("1|a", "2|b");
  }
}
