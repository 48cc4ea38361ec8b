package dev.calve.e2e.evolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random changes and inserts on a converted table, against a list of columns and a list of rows.
 */
@Tag("external")
class RandomChangesTest {
  private static final int STEPS = Integer.getInteger("calve.test.steps", 14);

  /** Few names, so that they are often reused. */
  private static final List<String> NAMES = List.of("a", "b", "c", "d");

  /** A column is known by its object, as Iceberg knows it by its id. */
  private static final class Slot {
    String name;
    String type;

    Slot(String name, String type) {
      this.name = name;
      this.type = type;
    }
  }

  private final List<Slot> columns =
      new ArrayList<>(
          List.of(
              new Slot("a", "int"),
              new Slot("b", "string"),
              new Slot("c", "int"),
              new Slot("k", "int"),
              new Slot("p", "string")));
  private final List<Map<Slot, Integer>> rows = new ArrayList<>();
  private final List<String> done = new ArrayList<>();
  private Random random;

  @ParameterizedTest
  @CsvSource({"1, parquet", "2, orc", "3, avro"})
  void theTableFollowsTheModel(long seed, String format) {
    random = new Random(seed + Long.getLong("calve.test.seed", 0));
    Database db = Lake.database("random_changes");
    db.sql(
        "CREATE TABLE ${db}.t (a INT, b STRING, c INT, k INT) PARTITIONED BY (p STRING) STORED AS "
            + format,
        "SET hive.exec.dynamic.partition.mode=nonstrict",
        insert());
    Evolving table = Evolving.converted(db.table("t"));

    for (int step = 1; step <= STEPS; step++) {
      // The last steps rewrite, so that Hive's own files are read through most changes.
      String change = change(step > STEPS - 2);
      done.add(change);
      table.apply(change);
      if (step % 2 == 0) {
        var actual = db.sql(insert(), "SELECT * FROM ${db}.t");
        assertThat(actual.columns())
            .as("%s", done)
            .isEqualTo(columns.stream().map(c -> c.name).toList());
        assertThat(actual.lines())
            .as("%s", done)
            .containsExactlyInAnyOrderElementsOf(
                rows.stream()
                    .map(
                        row ->
                            columns.stream()
                                .map(c -> String.valueOf(row.get(c)))
                                .collect(Collectors.joining("|")))
                    .toList());
      }
    }
  }

  private String insert() {
    List<String> tuples = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      Map<Slot, Integer> row = new HashMap<>();
      columns.forEach(column -> row.put(column, random.nextInt(1000)));
      rows.add(row);
      tuples.add(
          columns.stream()
              .map(c -> "CAST(" + row.get(c) + " AS " + c.type + ")")
              .collect(Collectors.joining(", ", "(", ")")));
    }
    return "INSERT INTO ${db}.t VALUES " + String.join(", ", tuples);
  }

  private String change(boolean rewrite) {
    List<Slot> changeable = columns.stream().filter(c -> NAMES.contains(c.name)).toList();
    List<String> free =
        NAMES.stream()
            .filter(name -> changeable.stream().noneMatch(c -> c.name.equals(name)))
            .toList();
    int kind = rewrite ? 6 : changeable.isEmpty() ? 0 : random.nextInt(7);
    if (kind <= 1 && !free.isEmpty()) {
      Slot added = new Slot(pick(free), pick(List.of("int", "string")));
      columns.add(added);
      return "add " + added.name + "=" + added.type;
    }
    if (kind <= 2) {
      Slot dropped = pick(changeable);
      columns.remove(dropped);
      return "drop " + dropped.name;
    }
    if (kind == 3 && !free.isEmpty()) {
      Slot renamed = pick(changeable);
      String old = renamed.name;
      renamed.name = pick(free);
      return "rename " + old + "=" + renamed.name;
    }
    Slot slot = pick(columns);
    if (kind == 4 && slot.type.equals("int")) {
      slot.type = "long";
      return "retype " + slot.name + "=long";
    }
    if (kind <= 5) {
      columns.remove(slot);
      int place = random.nextInt(columns.size() + 1);
      columns.add(place, slot);
      return "move "
          + slot.name
          + (place == 0 ? "=first" : "=after:" + columns.get(place - 1).name);
    }
    return "spec "
        + pick(List.of("p", "k", "bucket(3, k), p", "truncate(1, p)", "truncate(100, k)", "()"))
        + (rewrite ? "; rewrite" : "");
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
