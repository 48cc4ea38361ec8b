package dev.calve.e2e.evolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("external")
class ColumnsTest {
  private static Database db;

  @BeforeAll
  static void database() {
    db = Lake.database("columns");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void oldValuesNeverComeBackAndOldRowsSurviveEveryChange(String format) {
    String t = db.table(format + "_table");
    db.sql(
        "CREATE TABLE "
            + t
            + " (id INT, secret STRING, name STRING, score FLOAT, price DECIMAL(7,2), home STRUCT<city:STRING,zip:STRING>, items ARRAY<STRUCT<sku:STRING,qty:INT>>) PARTITIONED BY (dt STRING) STORED AS "
            + format,
        "INSERT INTO "
            + t
            + " PARTITION (dt='d1') VALUES (1, 'hidden', 'Ada', 1.5, 12.34, named_struct('city','Bonn','zip','53111'), array(named_struct('sku','a','qty',2)))");
    var sources = Checksums.ofSources(db.folder());

    Evolving.converted(t)
        .apply(
            "drop secret; add secret=string; rename name=title; add name=string; drop home.zip; add home.zip=string; rename items.sku=code; add items.sku=string;"
                + " retype id=long; retype score=double; retype price=decimal(20,2); retype items.qty=long; rename dt=day; move day=first; move home.zip=first");
    db.sql(
        "INSERT INTO "
            + t
            + " VALUES ('d2', 5000000000, 'Bob', 2.5, 123456789012.34, named_struct('zip','1010','city','Wien'), array(named_struct('code','b','qty',3L,'sku','new')), 'told', 'fresh')");

    assertThat(
            db.sql(
                    "SELECT day, id, title, score, CAST(price AS STRING), to_json(home), to_json(items), secret, name FROM "
                        + t)
                .lines())
        .containsExactly(
            "d1|1|Ada|1.5|12.34|{\"city\":\"Bonn\"}|[{\"code\":\"a\",\"qty\":2}]|null|null",
            "d2|5000000000|Bob|2.5|123456789012.34|{\"zip\":\"1010\",\"city\":\"Wien\"}|[{\"code\":\"b\",\"qty\":3,\"sku\":\"new\"}]|told|fresh");
    assertThat(
            db.sql(
                    "SELECT id FROM "
                        + t
                        + " WHERE secret IS NULL AND title = 'Ada' AND id = 1 AND score = 1.5 AND price = 12.34 AND day = 'd1'")
                .lines())
        .containsExactly("1");
    assertThat(Checksums.ofSources(db.folder())).isEqualTo(sources);
  }

  @Test
  void icebergsOwnAlterWouldBringThemBack() {
    db.sql(
        "CREATE TABLE ${db}.unguarded (id INT, secret STRING) STORED AS PARQUET",
        "INSERT INTO ${db}.unguarded VALUES (1, 'hidden')");
    Evolving.converted(db.table("unguarded"));
    db.sql(
        "ALTER TABLE ${db}.unguarded DROP COLUMN secret",
        "ALTER TABLE ${db}.unguarded ADD COLUMN secret STRING");
    assertThat(db.sql("SELECT secret FROM ${db}.unguarded").single()).isEqualTo("hidden");
  }

  @Test
  void aColumnThatHiveNeverDeclaredStaysUnread() {
    db.sql(
        "INSERT OVERWRITE DIRECTORY '${dir}/spare' USING parquet SELECT 1 AS id, 'hidden' AS extra",
        "CREATE EXTERNAL TABLE ${db}.spare (id INT) STORED AS PARQUET LOCATION '${dir}/spare'");
    Evolving.converted(db.table("spare")).apply("add extra=string");
    assertThat(db.sql("SELECT * FROM ${db}.spare").lines()).containsExactly("1|null");
  }

  @Test
  void wideningOrcsSmallintRewritesOnlyWhenAllowed() {
    db.sql(
        "CREATE TABLE ${db}.small (n SMALLINT, m INT) STORED AS ORC",
        "INSERT INTO ${db}.small VALUES (7, 8)");
    Evolving table = Evolving.converted(db.table("small"));
    assertThat(table.apply("retype m=long").evolution().filesToRewrite()).isZero();

    assertThat(table.ask("retype n=long").findings())
        .extracting(Finding::code)
        .contains(Code.CHANGE_NEEDS_REWRITE);
    assertThat(
            table
                .with(Lake.options(true, VerifyLevel.SAMPLE))
                .apply("retype n=long")
                .evolution()
                .filesToRewrite())
        .isOne();
    assertThat(db.sql("SELECT n, typeof(n), m FROM ${db}.small").lines())
        .containsExactly("7|bigint|8");
  }

  @Test
  void orcFilesWithoutNamesDoNotShiftWhenAColumnGoes() {
    db.sql(
        "INSERT OVERWRITE DIRECTORY '${dir}/nameless' USING orc SELECT 1L AS _col0, 2L AS _col1, 3L AS _col2",
        "CREATE EXTERNAL TABLE ${db}.nameless (a BIGINT, b BIGINT, c BIGINT) STORED AS ORC LOCATION '${dir}/nameless'");
    Options rewriting = Lake.options(true, VerifyLevel.SAMPLE);
    Lake.run(Action.MIGRATE, db.table("nameless"), rewriting);
    Evolving.on(db.table("nameless")).with(rewriting).apply("drop a; move c=first");
    assertThat(db.sql("SELECT * FROM ${db}.nameless").lines()).containsExactly("3|2");
  }

  @Test
  void aHiveTableIsRefused() {
    db.sql("CREATE TABLE ${db}.hive (id INT) STORED AS PARQUET");
    assertThat(Evolving.on(db.table("hive")).ask("add a=int").findings())
        .extracting(Finding::code)
        .contains(Code.NOT_ICEBERG);
  }
}
