package dev.calve.e2e.evolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.Statuses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Late Hive files and the way back, on a table that no longer looks as it did in Hive. */
@Tag("external")
class AfterEvolutionTest {
  @Test
  void neitherALateFileNorARollbackBringsOldValuesBack() throws IOException {
    Database db = Lake.database("after_evolution");
    String t = db.table("t");
    db.sql(
        "CREATE TABLE ${db}.t (id INT, secret STRING, name STRING) PARTITIONED BY (dt STRING) STORED AS PARQUET",
        "INSERT INTO ${db}.t PARTITION (dt='d1') VALUES (1, 'hidden', 'Ada')",
        "INSERT OVERWRITE DIRECTORY '${dir}/late' USING parquet SELECT 2 AS id, 'hidden' AS secret, 'Bob' AS name");
    Evolving.converted(t)
        .apply("drop secret; add secret=string; rename name=title; spec bucket(2, id); rewrite");
    try (Stream<Path> late = Files.list(db.folder().resolve("late"))) {
      Files.copy(
          late.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow(),
          db.folder().resolve("t/dt=d1/late.parquet"));
    }
    Options rewriting = Lake.options(true, VerifyLevel.SAMPLE);
    String rows = "SELECT id, secret, title, dt FROM ${db}.t";

    assertThat(Lake.run(Action.SYNC, t, rewriting).findings()).noneMatch(Finding::blocks);
    assertThat(db.sql(rows).lines()).containsExactly("1|null|Ada|d1", "2|null|Bob|d1");

    TableStatus back = Lake.run(Action.ROLLBACK, t, rewriting);
    Statuses.expect(back, Phase.ROLLED_BACK);
    assertThat(db.sql(rows).lines()).containsExactly("1|null|Ada|d1", "2|null|Bob|d1");
  }
}
