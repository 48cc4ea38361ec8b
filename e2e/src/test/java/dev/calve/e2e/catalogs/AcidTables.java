package dev.calve.e2e.catalogs;

import static dev.calve.e2e.catalogs.TrinoLake.request;
import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Test;

/** Transactional tables that Trino wrote on a metastore 3.1. Trino's own answer is the measure. */
abstract class AcidTables {
  private static final String ORC = "org.apache.hadoop.hive.ql.io.orc.OrcSerde";
  private static final LifecycleOptions TO_CUTOVER = new LifecycleOptions(null, false, true);

  private String table;

  private List<String> sql(String... statements) {
    return TrinoLake.sql("hive", table, statements);
  }

  private List<String> rows() {
    return sql("SELECT * FROM ${t}");
  }

  private TableStatus run(Action action, Code... accepted) {
    return TrinoLake.run(request(action, table, accepted));
  }

  private void assertSnapshotFollows() {
    assertThat(sql("SELECT * FROM ${t}_iceberg")).isNotEmpty().isEqualTo(rows());
  }

  /** Has Trino write, and loses its commit. Returns the transaction that stays open. */
  private long leaveOpen(String statement) {
    TrinoLake.COMMITS.lost = true;
    try {
      assertThatThrownBy(() -> sql(statement)).isInstanceOf(IllegalStateException.class);
    } finally {
      TrinoLake.COMMITS.lost = false;
    }
    return TrinoLake.thrift(client -> client.get_open_txns_info().getTxn_high_water_mark());
  }

  private static void end(long transaction, boolean commit) {
    TrinoLake.thrift(
        client -> {
          if (commit) {
            client.commit_txn(new CommitTxnRequest(transaction));
          } else {
            client.abort_txn(new AbortTxnRequest(transaction));
          }
          return true;
        });
  }

  private List<String> folders(String below) throws IOException {
    try (Stream<Path> all = Files.list(TrinoLake.FOLDER.resolve(table + below))) {
      return all.map(path -> path.getFileName().toString())
          .filter(name -> !name.startsWith("."))
          .sorted()
          .toList();
    }
  }

  @Test
  void aFullAcidTableIsFollowedCutOverAndRestored() throws IOException {
    table = "orders";
    sql(
        "CREATE TABLE ${t} (id int, name varchar, at timestamp(6), place row(city varchar, zip int), day varchar) WITH (transactional = true, partitioned_by = ARRAY['day'], bucketed_by = ARRAY['id'], bucket_count = 2)",
        "INSERT INTO ${t} SELECT n, 'n' || CAST(n AS varchar), TIMESTAMP '2024-03-31 02:30:00.123456', ROW('Köln', n), IF(n % 3 = 0, 'a', 'b') FROM UNNEST(sequence(1, 3000)) AS u(n)",
        "UPDATE ${t} SET name = 'updated' WHERE id % 7 = 0",
        "DELETE FROM ${t} WHERE id % 5 = 0");
    end(leaveOpen("DELETE FROM ${t} WHERE id < 1000"), false);
    end(leaveOpen("INSERT INTO ${t} VALUES (-1, 'aborted', NULL, NULL, 'a')"), false);
    long open = leaveOpen("UPDATE ${t} SET name = 'late' WHERE id IN (3, 21)");
    assertThat(folders("/day=a"))
        .anyMatch(name -> name.startsWith("delete_delta_0000004"))
        .anyMatch(name -> name.startsWith("delta_0000005"))
        .anyMatch(name -> name.startsWith("delta_0000006"));
    assertThat(rows()).hasSize(2400);

    assertThat(
            codes(
                TrinoLake.run(
                    Request.of(new TableName("lake", table), Action.SNAPSHOT, Options.DEFAULTS))))
        .contains(Code.ACID_FILES);
    assertThat(expect(run(Action.SNAPSHOT), Phase.SHADOWING).evidence().readers())
        .containsExactly("Hive's ACID reader");
    assertSnapshotFollows();
    expect(run(Action.CUTOVER), Phase.SHADOWING, Code.ACID_RENAME);
    expect(run(Action.CUTOVER, Code.ACID_RENAME), Phase.SHADOWING, Code.WRITE_IN_PROGRESS);

    end(open, true);
    expect(run(Action.SYNC), Phase.SHADOWING);
    assertSnapshotFollows();
    List<String> before = rows();
    assertThat(before).filteredOn(row -> row.contains("late")).hasSize(2);
    var files = Checksums.of(TrinoLake.FOLDER.resolve(table));

    expect(run(Action.CUTOVER, Code.ACID_RENAME), Phase.CONVERTED);
    assertThat(TrinoLake.sql("iceberg", table, "SELECT * FROM ${t}")).isEqualTo(before);
    assertThat(sql("SELECT * FROM ${t}__calve_hive")).isEqualTo(before);
    expect(run(Action.VERIFY), Phase.CONVERTED);

    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(Checksums.of(TrinoLake.FOLDER.resolve(table))).isEqualTo(files);
    assertThat(rows()).isEqualTo(before);
    sql("DELETE FROM ${t} WHERE id = 1");
    assertThat(rows()).hasSize(2399);
  }

  @Test
  void originalFilesAndCompactionsAreFollowedAndWritesSinceAreNamed() throws IOException {
    table = "upgraded";
    Path folder = TrinoLake.FOLDER.resolve(table);
    sql(
        "CREATE TABLE ${t} (id int, name varchar) WITH (format = 'ORC')",
        "INSERT INTO ${t} VALUES (1, 'a'), (2, 'b')",
        "INSERT INTO ${t} VALUES (3, 'c'), (4, 'd')");
    Files.move(folder.resolve(folders("").get(1)), folder.resolve("000000_0_copy_1"));
    Files.move(folder.resolve(folders("").get(1)), folder.resolve("000000_0"));
    TrinoLake.thrift(
        client -> {
          Table entry = client.get_table_req(new GetTableRequest("lake", table)).getTable();
          entry.putToParameters("transactional", "true");
          client.alter_table("lake", table, entry);
          return true;
        });
    sql(
        "INSERT INTO ${t} VALUES (5, 'e'), (6, 'f')",
        "DELETE FROM ${t} WHERE id IN (1, 4, 6)",
        "ALTER TABLE ${t} RENAME COLUMN id TO id2",
        "ALTER TABLE ${t} RENAME COLUMN id2 TO id");
    assertThat(sql("SELECT id FROM ${t}")).containsExactly("[2]", "[3]", "[5]");
    expect(run(Action.SNAPSHOT), Phase.SHADOWING);
    assertSnapshotFollows();

    compact(folder, "base_10000002", "(0L, 1L, 2, 'b'), (0L, 2L, 3, 'c'), (10000001L, 0L, 5, 'e')");
    sql("UPDATE ${t} SET name = 'z' WHERE id = 3");
    assertThat(rows()).containsExactly("[2,\"b\"]", "[3,\"z\"]", "[5,\"e\"]");
    expect(run(Action.SYNC), Phase.SHADOWING);
    assertSnapshotFollows();

    List<String> before = rows();
    expect(run(Action.CUTOVER, Code.ACID_RENAME), Phase.CONVERTED);
    sql("INSERT INTO ${t} VALUES (7, 'g')");
    assertThat(expect(run(Action.ROLLBACK), Phase.CONVERTED, Code.CANNOT_ROLL_BACK).canRollBack())
        .isFalse();
    TrinoLake.thrift(
        client -> {
          client.drop_table("lake", table, false);
          return true;
        });
    expect(run(Action.SYNC), Phase.CONVERTED);
    assertThat(rows()).hasSize(4);
    assertThat(
            codes(
                expect(
                    TrinoLake.run(request(Action.ROLLBACK, table).withLifecycle(TO_CUTOVER)),
                    Phase.ROLLED_BACK)))
        .contains(Code.WRITES_DISCARDED);
    assertThat(rows()).isEqualTo(before);

    expect(run(Action.MIGRATE, Code.ACID_RENAME), Phase.CONVERTED);
    expect(run(Action.OPTIMIZE), Phase.CONVERTED);
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(rows()).isEqualTo(before);

    expect(run(Action.MIGRATE, Code.ACID_RENAME), Phase.CONVERTED);
    expect(run(Action.FINALIZE), Phase.FINALIZED);
    assertThat(TrinoLake.<List<String>>thrift(client -> client.get_all_tables("lake")))
        .noneMatch(name -> name.startsWith(table + "_"));
    assertThat(rows()).isEqualTo(before);
  }

  /** Stands in for Hive's compactor and cleaner, which need a cluster. */
  private void compact(Path folder, String base, String events) throws IOException {
    List<String> old = folders("");
    Path scratch = Lake.folder("compaction").resolve("out");
    Lake.spark()
        .sql(
            "INSERT OVERWRITE DIRECTORY '%s' USING orc SELECT /*+ COALESCE(1) */ 0 AS operation, w AS originalTransaction, 536870912 AS bucket, r AS rowId, w AS currentTransaction, struct(id, name) AS row FROM VALUES %s AS v(w, r, id, name)"
                .formatted(scratch, events));
    try (Stream<Path> written = Files.list(scratch)) {
      Files.move(
          written.filter(file -> file.toString().endsWith(".orc")).findFirst().orElseThrow(),
          Folders.create(folder.resolve(base)).resolve("bucket_00000"));
    }
    Folders.write(folder.resolve(base + "/_orc_acid_version"), "2");
    Folders.write(
        folder.resolve(base + "/_metadata_acid"),
        "{\"thisFileVersion\":\"0\",\"dataFormat\":\"compacted\"}");
    old.forEach(name -> Folders.delete(folder.resolve(name)));
  }

  @Test
  void anInsertOnlyTableIsCopiedAndGoesBackWithItsWrites() throws IOException {
    table = "events";
    TrinoLake.create(
        table,
        TrinoLake.layout(ORC, "id:int", Map.of()),
        TrinoLake.columns("day:string"),
        Map.of("transactional", "true", "transactional_properties", "insert_only"));
    sql("INSERT INTO ${t} VALUES (1, 'a'), (2, 'a'), (3, 'b'), (4, 'c'), (5, 'd')");
    end(leaveOpen("INSERT INTO ${t} VALUES (-1, 'a')"), false);
    sql("INSERT INTO ${t} VALUES (6, 'a')");
    assertThat(folders("/day=a")).hasSize(3);
    List<String> before = rows();

    expect(run(Action.MIGRATE), Phase.CONVERTED);
    assertThat(rows()).hasSize(6).isEqualTo(before);
    assertThat(TrinoLake.sql("iceberg", table, "SELECT \"$path\" FROM ${t}"))
        .allMatch(path -> path.contains("-calve/"));

    sql("DELETE FROM ${t} WHERE id IN (1, 4)", "INSERT INTO ${t} VALUES (7, 'b'), (8, 'e')");
    List<String> after = rows();
    var files = Checksums.of(TrinoLake.FOLDER.resolve(table));
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(
            TrinoLake.ON_METASTORE
                .describe(new TableName("lake", table))
                .orElseThrow()
                .transactional())
        .isTrue();
    assertThat(rows()).isEqualTo(after);
    assertThat(Checksums.of(TrinoLake.FOLDER.resolve(table))).containsAllEntriesOf(files);
    sql("INSERT INTO ${t} VALUES (9, 'c')");
    assertThat(sql("SELECT id FROM ${t} WHERE day = 'c'")).containsExactly("[9]");
  }

  @Test
  void aWriteThatCommitsAfterTheCutOverIsReportedAndTakenIn() {
    table = "late";
    TrinoLake.create(
        table,
        TrinoLake.layout(ORC, "id:int", Map.of()),
        List.of(),
        Map.of("transactional", "true", "transactional_properties", "insert_only"));
    sql("INSERT INTO ${t} VALUES 1");
    long open = leaveOpen("INSERT INTO ${t} VALUES 2");
    // The cut-over would wait for its lock, which the metastore lets nobody else release.
    end(open, false);
    long lockless =
        TrinoLake.thrift(
            client -> {
              List<Long> transaction =
                  client.open_txns(new OpenTxnRequest(1, "test", "test")).getTxn_ids();
              AllocateTableWriteIdsRequest request =
                  new AllocateTableWriteIdsRequest("lake", table);
              request.setTxnIds(transaction);
              assertThat(
                      client
                          .allocate_table_write_ids(request)
                          .getTxnToWriteIds()
                          .get(0)
                          .getWriteId())
                  .isEqualTo(3);
              return transaction.get(0);
            });
    Path folder = TrinoLake.FOLDER.resolve(table);
    assertThat(
            folder
                .resolve("delta_0000002_0000002_0000")
                .toFile()
                .renameTo(folder.resolve("delta_0000003_0000003_0000").toFile()))
        .isTrue();

    expect(run(Action.MIGRATE, Code.WRITE_IN_PROGRESS), Phase.CONVERTED);
    assertThat(rows()).containsExactly("[1]");
    end(lockless, true);
    expect(
        TrinoLake.ON_METASTORE.status(new TableName("lake", table), Options.DEFAULTS),
        Phase.CONVERTED,
        Code.LATE_FILES);
    expect(run(Action.SYNC), Phase.CONVERTED);
    assertThat(rows()).containsExactly("[1]", "[2]");

    sql("DELETE FROM ${t}");
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(rows()).isEmpty();
  }
}
