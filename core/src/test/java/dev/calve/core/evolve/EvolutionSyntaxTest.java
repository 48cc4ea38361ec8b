package dev.calve.core.evolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvolutionSyntaxTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hour(ts), country | [hour(ts), country]",
        " DAYS( ts ) ,identity(a.b) | [day(ts), a.b]",
        "(bucket(16, id), Truncate(name, 2)) | [bucket(16, id), truncate(2, name)]",
        "`odd, name`, day | [odd, name, day]",
        "() | []"
      })
  void readsSpecs(String text, String terms) {
    assertThat(PartitionTerm.parseSpec(text)).hasToString(terms);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "week(ts) | not a transform",
        "day(ts), hour(TS) | redundant",
        "a, a | redundant",
        "bucket(0, id) | above 0",
        "bucket(id) | expected ','",
        "hour(ts | expected ')'",
        "'' | expected a name",
        "ts); DROP TABLE t | expected the end"
      })
  void refusesSpecs(String text, String message) {
    assertThatThrownBy(() -> PartitionTerm.parseSpec(text))
        .isInstanceOf(CalveException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a=BIGINT | long",
        "a = decimal( 10 , 2 ) | decimal(10,2)",
        "a=varchar(5) | string",
        "a.b=ARRAY<struct<x:int, Y map<string,double>>> | list<struct<x:int,Y:map<string,double>>>"
      })
  void readsTypes(String text, String type) {
    assertThat(ColumnChanges.TypedColumn.parseNew(text).type()).hasToString(type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a | expected '='",
        "a=lung | not a type",
        "a=decimal(39,0) | 1 to 38",
        "a=struct<x:int,X:int> | twice",
        "`a,b`=int | none of",
        "a=int; DROP TABLE t | expected the end"
      })
  void refusesColumns(String text, String message) {
    assertThatThrownBy(() -> ColumnChanges.TypedColumn.parseNew(text))
        .isInstanceOf(CalveException.class)
        .hasMessageContaining(message);
  }

  @Test
  void nestingHasALimit() {
    assertThatThrownBy(() -> ColumnChanges.TypedColumn.parse("a=" + "list<".repeat(100_000)))
        .hasMessageContaining("at most 50 deep");
  }

  @Test
  void aFieldStaysInItsStruct() {
    assertThat(ColumnChanges.Rename.parse("s.a=s.b"))
        .isEqualTo(ColumnChanges.Rename.parse("s.a=b"));
    assertThat(ColumnChanges.Move.parse("s.a=AFTER:b").after()).hasToString("s.b");
    assertThatThrownBy(() -> ColumnChanges.Rename.parse("s.a=t.a"))
        .hasMessageContaining("another struct");
  }
}
