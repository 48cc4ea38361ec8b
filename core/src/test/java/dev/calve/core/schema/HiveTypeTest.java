package dev.calve.core.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.schema.HiveType.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      INTEGER                                          | int
      decimal                                          | decimal(10,0)
      ' DECIMAL ( 12 , 2 ) '                           | decimal(12,2)
      varchar                                          | string
      Map<String, Array<Struct<A: int, b: char(3)>>>   | map<string,array<struct<a:int,b:char(3)>>>
      struct<`a:b,c`:int,$x-y:decimal(5,2)>            | struct<a:b,c:int,$x-y:decimal(5,2)>
      """)
  void readsWhatCatalogsAndPeopleWrite(String declared, String text) {
    HiveType type = HiveType.parse(declared);

    assertThat(type.text()).isEqualTo(text);
    assertThat(type.holds(Kind.UNSUPPORTED)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uniontype<>",
        "array<uniontype<void>>",
        "interval day",
        "void",
        "decimal(39,0)",
        "struct<>",
        "array<int",
        "map<int>",
        ""
      })
  void whatIcebergLacksIsUnsupported(String declared) {
    assertThat(HiveType.parse(declared).holds(Kind.UNSUPPORTED)).isTrue();
  }

  @Test
  void endlessNestingIsUnsupported() {
    assertThat(
            HiveType.parse("array<".repeat(5_000) + "int" + ">".repeat(5_000))
                .holds(Kind.UNSUPPORTED))
        .isTrue();
  }
}
