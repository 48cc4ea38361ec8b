package dev.calve.e2e.catalogs;

import static dev.calve.e2e.catalogs.TrinoLake.TEXT;
import static dev.calve.e2e.catalogs.TrinoLake.request;
import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.Layout;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Symlinks, unions and OpenX's JSON, there and back. What Trino's Hive connector reads is the
 * measure.
 */
abstract class SerDeTables {
  private static final String ORC = "org.apache.hadoop.hive.ql.io.orc.OrcSerde";

  private String table;

  private List<String> sql(String... statements) {
    return TrinoLake.sql("hive", table, statements);
  }

  private List<String> rows() {
    return sql("SELECT * FROM ${t}");
  }

  private TableStatus run(Action action) {
    return TrinoLake.run(request(action, table));
  }

  /**
   * Converts it, changes it through Iceberg, and rolls it back. Returns the conversion's status.
   */
  private TableStatus thereAndBack(int count, String... changes) {
    List<String> before = rows();
    TableStatus converted = expect(run(Action.MIGRATE), Phase.CONVERTED);
    assertThat(rows()).hasSize(count).isEqualTo(before);
    expect(run(Action.VERIFY), Phase.CONVERTED);
    sql(changes);
    List<String> after = rows();
    assertThat(codes(expect(run(Action.ROLLBACK), Phase.ROLLED_BACK)))
        .doesNotContain(Code.ROLLBACK_UNSETTLED);
    assertThat(rows()).isNotEqualTo(before).isEqualTo(after);
    return converted;
  }

  private void symlinks(String serde, Map<String, String> parameters) {
    Layout plain = TrinoLake.layout(serde, "id:int", parameters);
    TrinoLake.create(
        table,
        new Layout(
            plain.columns(),
            "org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat",
            "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
            serde,
            parameters,
            List.of()),
        List.of(),
        Map.of());
  }

  @Test
  void aSymlinkTablesTargetsAreNeverMovedOrDeleted() {
    table = "theirs";
    sql(
        "CREATE TABLE ${t} (id int) WITH (format = 'ORC')",
        "INSERT INTO ${t} VALUES 1, 2",
        "INSERT INTO ${t} VALUES 3",
        "INSERT INTO ${t} VALUES 4");
    String listed =
        sql("SELECT DISTINCT \"$path\" FROM ${t} WHERE id < 4").stream()
            .map(row -> row.substring(2, row.length() - 2) + "\n")
            .collect(Collectors.joining());
    var theirs = Checksums.of(TrinoLake.FOLDER.resolve("theirs"));
    table = "linked";
    symlinks(ORC, Map.of());
    Folders.write(TrinoLake.FOLDER.resolve("linked/manifest"), listed);

    assertThat(codes(thereAndBack(3, "INSERT INTO ${t} VALUES 5"))).contains(Code.LINKED_FILES);
    thereAndBack(4, "DELETE FROM ${t} WHERE id = 1");
    Folders.write(TrinoLake.FOLDER.resolve("linked/manifest"), listed);
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    expect(run(Action.FINALIZE), Phase.FINALIZED);
    sql("DELETE FROM ${t}");
    TrinoLake.sql(
        "iceberg", table, "ALTER TABLE ${t} EXECUTE expire_snapshots(retention_threshold => '0s')");
    expect(run(Action.RECLAIM), Phase.FINALIZED);
    assertThat(Checksums.of(TrinoLake.FOLDER.resolve("theirs"))).isEqualTo(theirs);
  }

  @Test
  void manifestsListFilesFoldersAndPatternsAsPeopleSaveThem() {
    table = "listed";
    Path theirs = Lake.folder("theirs");
    Map.of(
            "one",
            1,
            "folder/a",
            2,
            "folder/_hidden",
            0,
            "day1/x.txt",
            3,
            "day2/y.txt",
            4,
            "day2/z.log",
            0)
        .forEach((name, id) -> Folders.write(theirs.resolve(name), id + "\n"));
    symlinks(TEXT, Map.of());
    Path manifest = TrinoLake.FOLDER.resolve("listed/symlink.txt");
    Folders.write(manifest, "file:%1$s/gone\n".formatted(theirs));
    expect(run(Action.MIGRATE), Phase.BLOCKED, Code.MISSING_FILES);

    Folders.write(
        manifest,
        "\uFEFFfile:%1$s/one\r\n%1$s/one\r\n\r\nfile:%1$s/folder/\r\nfile:%1$s/day*/*.txt"
            .formatted(theirs));
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    assertThat(rows()).containsExactly("[1]", "[1]", "[2]", "[3]", "[4]");

    Folders.write(theirs.resolve("day3/w.txt"), "5\n");
    Folders.delete(theirs.resolve("folder"));
    expect(
        TrinoLake.run(
            request(Action.SYNC, table).withLifecycle(new LifecycleOptions(null, true, false))),
        Phase.CONVERTED);
    assertThat(rows()).containsExactly("[1]", "[1]", "[3]", "[4]", "[5]");
  }

  @Test
  void openXJsonKeepsItsValuesAndItsMappings() {
    table = "openx";
    TrinoLake.create(
        table,
        TrinoLake.layout(
            "org.openx.data.jsonserde.JsonSerDe",
            "id:int,ts:timestamp,day:date,price:decimal(5,2),geo:struct<lat:double>,tags:array<string>,counts:map<string,bigint>,a_b:string",
            Map.of(
                "mapping.ts",
                "timestamp",
                "ignore.malformed.json",
                "true",
                "dots.in.keys",
                "true")),
        List.of(),
        Map.of());
    Folders.write(
        TrinoLake.FOLDER.resolve("openx/a.json"),
        """
        {"ID":1,"timestamp":"2024-03-31T04:30:00.123+02:00","day":"2024-02-29","price":1.5,"geo":{"Lat":1e-3},"tags":["é",null],"counts":{"k":9007199254740993},"a.b":"x"}
        {"id":"2","timestamp":1711852200,"tags":"one"}
        {"id":
        """);
    thereAndBack(3, "UPDATE ${t} SET id = 3 WHERE id = 1");
  }

  /** Neither Trino nor Spark writes unions, so a rollback does, through Hive's writers. */
  @Test
  void aUnionIsTheStructThatTrinoShows() {
    String serde = "org.apache.hadoop.hive.serde2.avro.AvroSerDe";
    table = "union_avro";
    TrinoLake.create(
        table,
        TrinoLake.layout(serde, "id:int,u:uniontype<int,string,array<double>>", Map.of()),
        List.of(),
        Map.of());
    String insert =
        "INSERT INTO ${t} VALUES (1, ROW(0, 7, NULL, NULL)), (2, ROW(1, NULL, 'é', NULL)), (3, ROW(2, NULL, NULL, ARRAY[1.5e0])), (4, NULL)";
    assertThat(codes(thereAndBack(0, insert))).contains(Code.UNION_AS_STRUCT);
    assertThat(thereAndBack(4, "DELETE FROM ${t} WHERE u.tag = 0").evidence().readers())
        .containsExactly("Hive's SerDe");

    expect(run(Action.MIGRATE), Phase.CONVERTED);
    sql("INSERT INTO ${t} VALUES (5, ROW(0, 1, 'both', NULL))");
    expect(run(Action.ROLLBACK), Phase.CONVERTED, Code.CANNOT_ROLL_BACK);
  }

  /**
   * Trino 434 puts each value of a text union into its first field, so Hive's own lines are the
   * measure.
   */
  @Test
  void aUnionInTextIsItsTagAndItsValue() throws IOException {
    createWithUnion("union_text", TEXT);
    Path folder = TrinoLake.FOLDER.resolve(table);
    List<String> lines = List.of("1\0010\0027", "2\0011\002é", "3\0012\0021.5\0032.5", "4\001\\N");
    Folders.write(folder.resolve("rows"), String.join("\n", lines));

    expect(run(Action.MIGRATE), Phase.CONVERTED);
    assertThat(rows())
        .containsExactly(
            "[1,[0,7,null,null]]",
            "[2,[1,null,\"é\",null]]",
            "[3,[2,null,null,[1.5,2.5]]]",
            "[4,null]");

    sql("DELETE FROM ${t} WHERE id = 1");
    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(folder.toFile().listFiles((parent, name) -> !name.startsWith(".")))
        .singleElement()
        .satisfies(
            file ->
                assertThat(Files.readAllLines(file.toPath()))
                    .containsExactlyInAnyOrderElementsOf(lines.subList(1, 4)));
  }

  /**
   * Trino 434 reads only the tags of an ORC union, so Arrow's reader is the measure of that file.
   */
  @Test
  void aUnionInOrcGoesThereAndBack() throws Exception {
    createWithUnion("union_orc", ORC);
    expect(run(Action.MIGRATE), Phase.CONVERTED);
    sql(
        "INSERT INTO ${t} VALUES (1, ROW(0, 7, NULL, NULL)), (2, ROW(1, NULL, 'é', NULL)), (3, ROW(2, NULL, NULL, ARRAY[1.5e0])), (4, NULL)");
    List<String> written = rows();

    expect(run(Action.ROLLBACK), Phase.ROLLED_BACK);
    assertThat(PyIceberg.readOrc(TrinoLake.FOLDER.resolve(table)))
        .containsExactly("[1,7]", "[2,\"é\"]", "[3,[1.5]]", "[4,null]");

    expect(run(Action.MIGRATE), Phase.CONVERTED);
    assertThat(rows()).isEqualTo(written);
  }

  private void createWithUnion(String name, String serde) {
    table = name;
    TrinoLake.create(
        table,
        TrinoLake.layout(serde, "id:int,u:uniontype<int,string,array<double>>", Map.of()),
        List.of(),
        Map.of());
  }
}
