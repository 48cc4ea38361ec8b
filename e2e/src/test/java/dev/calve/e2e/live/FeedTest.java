package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;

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
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.process.Folders;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A feed that goes on landing files by path after its table is finalized. */
@Tag("external")
class FeedTest {
  private static final Options REWRITE = Lake.options(true, VerifyLevel.FULL);

  private final Database db = Lake.database("feed");
  private String format;

  private void finalized(String storedAs) {
    format = storedAs;
    land("a", 1);
    db.sql(
        "CREATE EXTERNAL TABLE ${db}.t (id INT) PARTITIONED BY (day STRING) STORED AS "
            + format
            + " LOCATION '${dir}/t'",
        "MSCK REPAIR TABLE ${db}.t");
    expect(Lake.run(Action.MIGRATE, db.table("t"), REWRITE), Phase.CONVERTED);
    expect(Lake.run(Action.FINALIZE, db.table("t"), REWRITE), Phase.FINALIZED);
  }

  private void land(String day, int id) {
    if (format.equals("TEXTFILE")) {
      Folders.write(db.folder().resolve("t/day=%s/f%d".formatted(day, id)), id + "\n");
    } else {
      db.sql(
          "INSERT OVERWRITE DIRECTORY '${dir}/t/day=%s/f%d' USING parquet SELECT %2$d AS id"
              .formatted(day, id));
    }
  }

  private TableStatus feed(Code... accepted) {
    Options options =
        new Options(
            true, VerifyLevel.FULL, Set.of(accepted), Timestamps.AUTO, null, Calendar.AUTO, null);
    return Lake.engine()
        .run(
            Request.of(TableName.parse(db.table("t")), Action.SYNC, options)
                .withLifecycle(LifecycleOptions.FEED),
            ProgressListener.NONE);
  }

  private List<String> rows() {
    return db.sql("SELECT * FROM ${db}.t").lines();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TEXTFILE", "PARQUET"})
  void eachFileIsAppendedOnceWhateverMaintenanceDeletes(String storedAs) {
    finalized(storedAs);
    land("a", 2);
    assertThat(codes(Lake.run(Action.SYNC, db.table("t"), REWRITE))).contains(Code.FILES_IGNORED);
    assertThat(rows()).containsExactly("1|a");
    expect(feed(), Phase.FINALIZED);
    assertThat(feed().summary()).contains("nothing to do");

    db.sql(
        "ALTER TABLE ${db}.t RENAME COLUMN id TO number",
        "DELETE FROM ${db}.t WHERE number = 1",
        "CALL spark_catalog.system.rewrite_data_files(table => '${db}.t', options => map('rewrite-all', 'true'))",
        "CALL spark_catalog.system.expire_snapshots('${db}.t', TIMESTAMP '2100-01-01 00:00:00', 1)");
    expect(Lake.run(Action.RECLAIM, db.table("t"), REWRITE), Phase.FINALIZED);
    for (int id = 3; id <= 5; id++) {
      land(id < 5 ? "a" : "b", id);
      expect(feed(), Phase.FINALIZED);
    }
    assertThat(rows()).containsExactly("2|a", "3|a", "4|a", "5|b");
    assertThat(codes(expect(Lake.run(Action.VERIFY, db.table("t"), REWRITE), Phase.FINALIZED)))
        .contains(Code.CANNOT_VERIFY);
  }

  @Test
  void anOverwriteIsHeldBackAndOtherPartitionsGoOn() {
    finalized("TEXTFILE");
    Folders.delete(db.folder().resolve("t/day=a/f1"));
    land("a", 2);
    land("b", 3);
    expect(feed(), Phase.FINALIZED, Code.FEED_OVERWRITTEN);
    assertThat(rows()).containsExactly("1|a", "3|b");

    Folders.write(db.folder().resolve("t/day=b/f3"), "30\n");
    expect(feed(Code.FEED_OVERWRITTEN), Phase.FINALIZED);
    assertThat(expect(feed(), Phase.FINALIZED).summary()).contains("nothing to do");
    assertThat(rows()).containsExactly("1|a", "2|a", "3|b");
  }
}
