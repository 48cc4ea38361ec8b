package dev.calve.engine.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.table.TableName;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryParserTest {
  private static ViewQuery parse(String text) {
    return QueryParser.parse(text, "db", false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select * from t                                                   | db.t
          SELECT 1 FROM Other.T a JOIN `odd``one`.`a-b` b USING (k)         | odd`one.a-b other.t
          SELECT 'FROM x', t FROM u /* JOIN y */ -- , z                     | db.u
          SELECT (SELECT max(a) FROM t) FROM u WHERE a IN (SELECT a FROM v) | db.t db.u db.v
          WITH t AS (SELECT * FROM u) SELECT * FROM t                       | db.u
          WITH t AS (SELECT * FROM t) SELECT * FROM t                       | db.t
          SELECT * FROM (WITH t AS (SELECT 1) SELECT * FROM t), t           | db.t
          SELECT e FROM t LATERAL VIEW explode(a) u AS e                    | db.t
          TABLE t UNION ALL SELECT * FROM spark_catalog.a.b, mysql.a.c      | a.b db.t
          """)
  void findsTheTables(String text, String tables) {
    assertThat(parse(text).reads().stream().map(TableName::toString).sorted())
        .containsExactly(tables.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT c, t.c AS d FROM t WHERE c = 1 OR (c) IN (2) ORDER BY c   | true  | false
          SELECT c, sum(c), count(*) FROM t GROUP BY c                     | true  | false
          SELECT count(*) FROM t                                           | false | false
          SELECT * FROM t                                                  | true  | false
          SELECT a FROM t NATURAL JOIN u                                   | true  | false
          SELECT c.a[0].b FROM t                                           | true  | false
          SELECT C * 1.5 FROM t                                            | true  | true
          SELECT hex(`t`.`c`.a) FROM t                                     | true  | true
          SELECT e + 1 FROM (SELECT d AS e FROM (SELECT c AS d FROM t))    | true  | true
          SELECT a + 1 FROM (SELECT c.a FROM t)                            | true  | true
          SELECT a + 1 FROM (SELECT a FROM u UNION SELECT c FROM t)        | true  | true
          SELECT a + 1 FROM t AS u(a)                                      | true  | true
          SELECT hash(*) FROM t                                            | true  | true
          """)
  void tellsWhetherAColumnIsReadAndWhetherItsTypeMatters(
      String text, boolean read, boolean computed) {
    assertThat(parse(text).mayRead("c")).isEqualTo(read);
    assertThat(parse(text).computesWith("c")).isEqualTo(computed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT '😀ß', c FROM t WHERE c > 1     | SELECT '😀ß', c FROM (SELECT X FROM t) `t` WHERE c > 1
          SELECT a.c FROM `db`.`t` a JOIN u     | SELECT a.c FROM (SELECT X FROM `db`.`t`) a JOIN u
          SELECT db.t.c, db.t.* FROM db.t       | SELECT t.c, t.* FROM (SELECT X FROM db.t) `t`
          SELECT c FROM t TABLESAMPLE (5 ROWS)  | SELECT c FROM (SELECT X FROM t) TABLESAMPLE (5 ROWS) `t`
          WITH t AS (TABLE t) SELECT c FROM t   | WITH t AS ((SELECT X FROM t)) SELECT c FROM t
          """)
  void putsASubqueryInATablesPlace(String text, String edited) {
    assertThat(parse(text).through(Map.of(TableName.parse("db.t"), "X"))).isEqualTo(edited);
  }

  @Test
  void readsTrinosNamesAlsoWhereTheGrammarEnds() {
    assertThat(QueryParser.parse("SELECT \"a\" FROM hive.\"Sales\".\"t\"", "db", true).reads())
        .containsExactly(TableName.parse("sales.t"));
    assertThat(
            QueryParser.parse(
                    "SELECT 'v' FROM s.t, UNNEST(a) WITH ORDINALITY AS u(e, n)", "db", true)
                .reads())
        .contains(TableName.parse("s.t"))
        .doesNotContain(TableName.parse("db.t"), TableName.parse("db.v"));
  }
}
