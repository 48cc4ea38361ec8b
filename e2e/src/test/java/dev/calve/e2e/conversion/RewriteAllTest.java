package dev.calve.e2e.conversion;

import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With every file copied, a table needs its old folder only for the way back. */
@Tag("external")
class RewriteAllTest {
  private final Database database = Lake.database("copied");
  private final Path root = Lake.folder("root");
  private final Path old = database.folder().resolve("t");

  private TableStatus run(Action action) {
    return Lake.run(
        action,
        database.table("t"),
        new Options(
            false,
            VerifyLevel.FULL,
            Set.of(),
            Timestamps.AUTO,
            null,
            Calendar.AUTO,
            "file:" + root,
            true,
            null));
  }

  private void create(String format) {
    database.sql(
        "CREATE TABLE ${db}.t (id INT, x DOUBLE, dt STRING) PARTITIONED BY (dt) STORED AS "
            + format,
        "INSERT INTO ${db}.t VALUES (1, 1.5, 'a'), (2, DOUBLE('NaN'), 'b')");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO", "TEXTFILE"})
  void theCopyFollowsTheTableAndOutlivesItsFolder(String format) throws IOException {
    create(format);
    assertThat(run(Action.ASSESS).plan().filesToRewrite()).isEqualTo(2);
    expect(run(Action.SNAPSHOT), Phase.SHADOWING);
    database.sql(
        "INSERT OVERWRITE ${db}.t PARTITION (dt = 'a') VALUES (3, 0.5)",
        "INSERT INTO ${db}.t VALUES (4, NULL, 'c')");
    expect(run(Action.SYNC), Phase.SHADOWING);
    List<String> rows = database.sql("SELECT * FROM ${db}.t").lines();
    assertThat(database.sql("SELECT * FROM ${db}.t_iceberg").lines()).isEqualTo(rows);

    expect(run(Action.CUTOVER), Phase.CONVERTED);
    Path source =
        old.resolve("dt=a")
            .toFile()
            .listFiles((folder, name) -> name.startsWith("part"))[0]
            .toPath();
    Path copy =
        Path.of(
            database
                .sql("SELECT _file FROM ${db}.t WHERE id = 3")
                .single()
                .toString()
                .replace("file:", ""));
    assertThat(copy).startsWith(root);
    assertThat(Files.mismatch(source, copy) < 0)
        .as("the same bytes")
        .isEqualTo(!format.equals("TEXTFILE"));

    Folders.delete(old);
    assertThat(codes(expect(run(Action.SYNC), Phase.CONVERTED))).doesNotContain(Code.MISSING_FILES);
    assertThat(codes(expect(run(Action.VERIFY), Phase.CONVERTED))).contains(Code.SOURCE_DELETED);
    expect(run(Action.ROLLBACK), Phase.CONVERTED, Code.CANNOT_ROLL_BACK);
    expect(run(Action.FINALIZE), Phase.FINALIZED);
    assertThat(database.sql("SELECT * FROM ${db}.t").lines()).isEqualTo(rows);
  }

  @Test
  void aRollbackKeepsTheOldFilesAndTheNewRows() {
    create("PARQUET");
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    var untouched = Checksums.of(old.resolve("dt=a"));
    database.sql("UPDATE ${db}.t SET x = 7 WHERE id = 2");

    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);

    assertThat(Lake.oldSpark().sql("SELECT * FROM " + database.table("t")).lines())
        .containsExactly("1|1.5|a", "2|7.0|b");
    assertThat(Checksums.of(old.resolve("dt=a"))).isEqualTo(untouched);
  }

  @Test
  void aSnapshotOfReferencesIsCopiedAtTheCutOverUnlessItsRootWouldChange() {
    create("PARQUET");
    expect(Lake.run(Action.SNAPSHOT, database.table("t"), Options.DEFAULTS), Phase.SHADOWING);

    expect(run(Action.CUTOVER), Phase.SHADOWING, Code.UNSAFE_ROOT);
    expect(
        Lake.run(Action.CUTOVER, database.table("t"), Options.DEFAULTS.withRewriteAll(true)),
        Phase.CONVERTED);

    Folders.delete(old);
    assertThat(database.sql("SELECT id, x FROM ${db}.t").lines()).containsExactly("1|1.5", "2|NaN");
  }

  @Test
  void aTableThatIsConvertedAlreadyIsNotSaidToBeCopied() {
    create("PARQUET");
    expect(Lake.run(Action.MIGRATE, database.table("t"), Options.DEFAULTS), Phase.CONVERTED);

    assertThat(run(Action.MIGRATE).summary()).contains("no file is copied");
  }

  @Test
  void forSnowflakeOrcBecomesParquet() {
    create("ORC");
    assertThat(codes(Lake.run(Action.ASSESS, database.table("t"), Options.DEFAULTS)))
        .contains(Code.NOT_PARQUET);

    Calve.onLake()
        .run(
            "migrate",
            database.table("t"),
            "--allow-rewrite",
            "--conf",
            "calve.readers=Snowflake, athena")
        .expect(0);
    database.sql("INSERT INTO ${db}.t VALUES (3, 0, 'c')");

    assertThat(database.sql("SELECT file_format FROM ${db}.t.files").lines())
        .containsExactly("PARQUET", "PARQUET", "PARQUET");
  }
}
