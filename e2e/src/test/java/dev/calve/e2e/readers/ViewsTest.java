package dev.calve.e2e.readers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.SameRows;
import dev.calve.sandbox.spark.Rows;
import dev.calve.sandbox.spark.Session;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Stock Spark reads views of every kind before a conversion, after it, and after the rollback. */
@Tag("external")
class ViewsTest {
  private static final Map<String, String> SPARKS = new LinkedHashMap<>();
  private static final Map<String, String> HIVES = new LinkedHashMap<>();
  private static final Map<String, String> ICEBERGS = new LinkedHashMap<>();

  static {
    SPARKS.put("everything", "SELECT * FROM ${db}.t");
    SPARKS.put("unchanged", "SELECT id, sum(qty) AS n FROM t WHERE qty > 0 GROUP BY id");
    SPARKS.put("computed", "SELECT id, qty * 1.5 AS x, qty + qty AS wraps, -y AS y FROM t");
    SPARKS.put(
        "stacked", "SELECT e.qty / 2.0 AS half, e.box, to_json(e.box) AS j FROM everything e");
    SPARKS.put(
        "exploded", "SELECT z * 0.5 AS z, m['a'] AS a FROM t LATERAL VIEW explode(sizes) u AS z");
    SPARKS.put(
        "qualified",
        "WITH c AS (SELECT ${db}.t.qty AS q FROM ${db}.t) SELECT q FROM c UNION ALL SELECT 0.5");
    SPARKS.put(
        "joined", "SELECT t.qty, o.n, o.ts, unix_millis(o.ts) AS ms FROM t JOIN o USING (id)");
    SPARKS.put("over_hives", "SELECT qty, sizes FROM hive_plain");
    ICEBERGS.put("iceberg_plain", "SELECT * FROM ${db}.t");
    ICEBERGS.put("iceberg_computed", "SELECT qty * 1.5 AS x, sizes[1] * 0.5 AS z FROM ${db}.t");
    HIVES.put("hive_plain", "SELECT id, qty, sizes, box, y FROM ${db}.t");
    HIVES.put("hive_unnamed", "SELECT qty * 1.5, y + y, sizes[0] FROM ${db}.t");
  }

  private final Database db = Lake.database("views");

  private Map<String, Rows> each(String statement) {
    Map<String, Rows> results = new LinkedHashMap<>();
    try (Session session = Lake.spark().session()) {
      Stream.of(SPARKS, HIVES, ICEBERGS)
          .flatMap(views -> views.keySet().stream())
          .forEach(view -> results.put(view, session.sql(statement + " " + db.table(view))));
    }
    return results;
  }

  private void assertAnswers(Map<String, Rows> expected) {
    each("SELECT * FROM")
        .forEach((view, rows) -> SameRows.assertSame(view, rows, expected.get(view)));
  }

  private TableStatus run(Action action, String table) {
    TableStatus status = Lake.run(action, db.table(table), Options.DEFAULTS);
    assertThat(status.findings())
        .noneMatch(finding -> finding.blocks() || finding.code() == Code.VIEW_BROKEN);
    return status;
  }

  @Test
  void viewsKeepTheirRowsAndGetTheirDefinitionsBack() {
    db.sql(
        "CREATE TABLE ${db}.t (id INT, qty TINYINT, sizes ARRAY<SMALLINT>, box STRUCT<Side: TINYINT, s: STRING>, m MAP<STRING, SMALLINT>) PARTITIONED BY (y SMALLINT) STORED AS PARQUET",
        "INSERT INTO ${db}.t VALUES (1, 100, array(1, 300), named_struct('Side', 7, 's', 'x'), map('a', 5), 2020), (2, NULL, NULL, NULL, NULL, 2021)",
        "CREATE TABLE ${db}.o STORED AS ORC AS SELECT 1 AS id, 3S AS n, TIMESTAMP '2020-03-08 07:30:00' AS ts");
    try (Session hive = Lake.spark().hiveSession()) {
      HIVES.forEach(
          (view, query) -> hive.hive(db.expand("CREATE VIEW ${db}." + view + " AS " + query)));
    }
    ICEBERGS.forEach((view, query) -> db.sql("CREATE VIEW ${db}." + view + " AS " + query));
    Lake.oldSpark()
        .sql(
            "USE " + db.name(),
            SPARKS.entrySet().stream()
                .map(view -> db.expand("CREATE VIEW " + view.getKey() + " AS " + view.getValue()))
                .toArray(String[]::new));
    Map<String, Rows> rows = each("SELECT * FROM");
    Map<String, Rows> definitions = each("DESCRIBE");

    assertThat(run(Action.MIGRATE, "t").views()).hasSize(rows.size());
    assertThat(run(Action.MIGRATE, "o").findings())
        .extracting(Finding::code)
        .contains(Code.TIMESTAMP_NTZ, Code.VIEWS_MENDED);

    assertAnswers(rows);
    assertThat(db.sql("EXPLAIN SELECT id FROM ${db}.everything WHERE y = 2020").single().toString())
        .containsPattern("filters=[^\\]]*y = 2020");
    db.sql("INSERT INTO ${db}.t VALUES (3, 300, NULL, NULL, NULL, 2022)");
    assertThat(db.sql("SELECT qty FROM ${db}.everything WHERE id = 3").single()).isEqualTo(300);
    assertThatThrownBy(() -> db.sql("SELECT x FROM ${db}.computed"))
        .hasMessageContaining("is not true");
    db.sql("DELETE FROM ${db}.t WHERE y = 2022");

    run(Action.ROLLBACK, "t");
    SameRows.assertSame("joined", db.sql("SELECT * FROM ${db}.joined"), rows.get("joined"));
    run(Action.ROLLBACK, "o");

    assertAnswers(rows);
    assertThat(each("DESCRIBE")).isEqualTo(definitions);
    assertThat(db.sql("DESCRIBE EXTENDED ${db}.computed").lines())
        .noneMatch(line -> line.contains("assert_true") || line.contains("calve.mended"));
  }
}
