package dev.calve.engine.evolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.api.ProgressListener;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnChangesTest {
  private final Sample sample = new Sample(spec -> spec.identity("dt").day("ts"));

  @Test
  void manyChangesAreOneCommitAndOneSchema() {
    TableStatus status =
        sample.evolve(
            "drop month; rename NAME=title; add name=bigint; add items.note=string; retype items.qty=long; retype id=long; move name=after:title; spec bucket(4, name)");

    assertThat(status.evolution().changes()).hasSize(8);
    assertThat(sample.columns())
        .isEqualTo("id#1 title#2 name#12 ts#3 items#4 country#5 dt#6 year#7");
    assertThat(sample.ops.current().schema().findType("items.qty")).isEqualTo(Types.LongType.get());
    assertThat(sample.ops.current().schemas()).hasSize(2);
    assertThat(sample.ops.current().previousFiles()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "drop name; add name=string",
        "rename name=old; add name=string",
        "drop name; rename country=name",
        "rename name=country; rename country=name"
      })
  void aNameInOldFilesKeepsItsFirstMeaning(String changes) {
    assertThat(sample.evolve(changes).findings()).isEmpty();
    TableMetadata table = sample.ops.refresh();
    assertThat(table.schema().findField("name").fieldId()).isNotEqualTo(2);
    assertThat(
            NameMappingParser.fromJson(table.properties().get(TableProperties.DEFAULT_NAME_MAPPING))
                .find("name")
                .id())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "drop nmae | There is no column nmae",
        "add NAME=int | collide with another column",
        "add ts_day=int | collide with a partition field",
        "add _file=int | metadata columns",
        "rename name=ID | collide with another column",
        "rename name=a; rename country=A | collide",
        "rename dt=day; add dt=int | collide with a partition field",
        "rename items.element=item | part of a list",
        "add name.x=int | holds no fields",
        "drop dt | partitioned by it",
        "drop ts; spec country | partitioned by it",
        "retype name=int | only widens",
        "retype id=smallint | no such types",
        "retype items=list<int> | only widens",
        "move items.sku=after:x | no column",
        "move id=after:id | after itself",
        "drop items.sku; drop items.qty; add items.x=int | older rows",
        "spec hour(dt) | does not apply to the type string",
        "spec items.sku | not one plain value",
        "spec hour(nothing) | no column nothing"
      })
  void oneBadChangeRefusesTheWholeRequest(String changes, String message) {
    String before = sample.version();
    TableStatus status = sample.evolve("add fine=int; " + changes);

    assertThat(status.phase()).isEqualTo(Phase.BLOCKED);
    assertThat(status.findings())
        .singleElement()
        .satisfies(f -> assertThat(f.message()).contains(message));
    assertThat(sample.version()).isEqualTo(before);
  }

  @Test
  void aColumnOfAnEarlierSpecStays() {
    sample.evolve("spec hour(ts)");
    assertThat(sample.evolve("drop dt").findings().get(0).message())
        .contains("earlier partition spec");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "add a=int",
        "drop name",
        "rename name=country; rename country=name",
        "drop name; add name=int"
      })
  void aRequestSentAgainDoesNothing(String changes) {
    sample.evolve(changes);
    String once = sample.version();
    assertThat(sample.evolve(changes).summary()).isEqualTo("Nothing to change.");
    assertThat(sample.version()).isEqualTo(once);
  }

  @Test
  void aRuleIsAppliedOnceHoweverOftenItIsChecked() {
    String rule =
        "columns: {drop: [month], rename: {name: title}, add: {name: int, extra: int}, retype: {id: long}, move: {id: 'after:title', title: 'after:ts'}}";
    assertThat(sample.enforce(rule).findings()).isEmpty();
    String columns = sample.columns();
    sample.evolve("retype extra=long");
    String version = sample.version();

    assertThat(sample.enforce(rule).summary()).startsWith("Nothing to change");
    assertThat(sample.version()).isEqualTo(version);
    assertThat(columns)
        .isEqualTo("ts#3 title#2 id#1 items#4 country#5 dt#6 year#7 name#12 extra#13");
  }

  @Test
  void aWriterThatCommitsFirstLosesNothing() {
    AtomicInteger races = new AtomicInteger();
    sample.listener =
        new ProgressListener() {
          @Override
          public void beforeCommit() {
            if (races.getAndIncrement() == 0) {
              sample.append(1, "x", 1);
            }
          }
        };
    sample.evolve("add a=int");

    assertThat(races).hasValue(2);
    assertThat(sample.columns()).endsWith("a#12");
    assertThat(sample.ops.current().snapshots()).hasSize(1);
  }

  @Test
  void aNewerFormatOfTheNoteIsRefused() {
    sample.table.updateProperties().set(LastEvolution.PROPERTY, "{\"version\":2}").commit();
    assertThatThrownBy(() -> sample.evolve("add a=int")).hasMessageContaining("Upgrade calve");
  }
}
