package dev.calve.core.evolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortTermTest {
  @Test
  void readsAnOrderAsSqlWritesIt() {
    assertThat(
            SortTerm.parseOrder("a, b.c Desc, `d e` ASC nulls LAST, description desc NULLS first"))
        .containsExactly(
            new SortTerm(ColumnPath.parse("a"), false, true),
            new SortTerm(ColumnPath.parse("b.c"), true, false),
            new SortTerm(ColumnPath.parse("`d e`"), false, false),
            new SortTerm(ColumnPath.parse("description"), true, true));
    assertThat(SortTerm.parseOrder("()")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a,", "a, A", "a up", "a nulls", "a asc desc", "a; DROP TABLE t"})
  void aMistakeIsAUsageError(String order) {
    assertThatThrownBy(() -> SortTerm.parseOrder(order))
        .isInstanceOf(CalveException.class)
        .hasMessageContaining("Cannot read");
  }
}
