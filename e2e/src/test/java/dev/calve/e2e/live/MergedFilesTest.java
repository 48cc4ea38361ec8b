package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.Statuses;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.process.Folders;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table whose small text files share a data file, while writers change them. */
@Tag("external")
class MergedFilesTest {
  private static final Options REWRITE = Lake.options(true, VerifyLevel.FULL);

  private final Database db = Lake.database("merged");

  @BeforeEach
  void convert() {
    IntStream.rangeClosed(1, 6).forEach(id -> put("f" + id, id));
    db.sql("CREATE EXTERNAL TABLE ${db}.t (id INT) STORED AS TEXTFILE LOCATION '${dir}/t'");
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    assertThat(db.sql("SELECT record_count FROM ${db}.t.files").lines()).containsExactly("6");
  }

  private void put(String file, int id) {
    Folders.write(db.folder().resolve("t/" + file), id + "\n");
  }

  private TableStatus run(Action action) {
    return Lake.run(action, db.table("t"), REWRITE);
  }

  private TableStatus dropMissing(String file) {
    Folders.delete(db.folder().resolve("t/" + file));
    return Lake.engine()
        .run(
            Request.of(TableName.parse(db.table("t")), Action.SYNC, REWRITE)
                .withLifecycle(new LifecycleOptions(null, true, false)),
            ProgressListener.NONE);
  }

  private void expectRows(String ids) {
    assertThat(db.sql("SELECT id FROM ${db}.t").lines())
        .containsExactlyInAnyOrder(ids.split(" ", -1));
  }

  @Test
  void aSyncFollowsEachFileAndTheWayBackCopiesNothing() {
    put("f3", 30);
    put("f7", 7);
    assertThat(expect(run(Action.SYNC), Phase.CONVERTED).summary())
        .contains("2 files added and 1 removed");
    expectRows("1 2 30 4 5 6 7");
    expect(dropMissing("f1"), Phase.CONVERTED);
    expectRows("2 30 4 5 6 7");
    expect(run(Action.VERIFY), Phase.CONVERTED);

    var before = Checksums.ofSources(db.folder().resolve("t"));
    expect(run(Action.OPTIMIZE), Phase.CONVERTED);
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    expectRows("2 30 4 5 6 7");
    assertThat(Checksums.ofSources(db.folder().resolve("t"))).isEqualTo(before);
  }

  @Test
  void aRollbackKeepsTheSourcesBesideLaterWrites() {
    var before = Checksums.ofSources(db.folder().resolve("t"));
    db.sql("INSERT INTO ${db}.t VALUES (7)");

    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);

    expectRows("1 2 3 4 5 6 7");
    assertThat(Checksums.ofSources(db.folder().resolve("t"))).containsAllEntriesOf(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge-on-read", "copy-on-write"})
  void aRowThatIcebergDeletedNeverReturnsWithItsNeighbours(String mode) {
    db.sql(
        "ALTER TABLE ${db}.t SET TBLPROPERTIES ('write.delete.mode'='%s')".formatted(mode),
        "DELETE FROM ${db}.t WHERE id = 5");
    put("f3", 30);

    assertThat(Statuses.codes(run(Action.SYNC))).contains(Code.LATE_OVERWRITE);
    expectRows("1 2 3 4 6");
    expect(dropMissing("f3"), Phase.CONVERTED);
    expectRows("1 2 3 4 6");
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    expectRows("1 2 3 4 6");
  }
}
