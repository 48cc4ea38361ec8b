package dev.calve.core.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class QueryTest {
  private static String nest(String open, String close, int levels) {
    return open.repeat(levels) + "a" + close.repeat(levels);
  }

  static Stream<Arguments> beyondTheLimits() {
    return Stream.of(
        Arguments.of("100,000 characters", "a".repeat(100_001)),
        Arguments.of("100 levels", nest("(", ")", 20_000)),
        Arguments.of("100 levels", nest("(", "", 101)),
        Arguments.of("100 levels", nest("a[", "]", 101)),
        Arguments.of("100 levels", ")".repeat(200) + nest("(", ")", 101)),
        Arguments.of("100 levels", nest("(')' + ", ")", 101)),
        Arguments.of("100 levels", nest("('\\')' + `)` + \")\" + ", ")", 101)),
        Arguments.of("100 levels", nest("(/*)*/ --)\\\n)\n", ")", 101)),
        Arguments.of("100 levels", "r'\\' = " + nest("(", ")", 101) + " --'"),
        Arguments.of("100 levels", "/*+ " + nest("(", ")", 101) + " */"),
        Arguments.of("100 CASE", nest("CASE WHEN ", " THEN 1 END", 101)),
        Arguments.of("100 CASE", nest("case when a.end + ", " then 1 end", 101)),
        Arguments.of("in a row", nest("NOT ", "", 500)),
        Arguments.of("in a row", nest("- ", "", 500)),
        Arguments.of("in a row", nest("a + ", "", 500)),
        Arguments.of("2,000 of AND", nest("a = 1 AND ", "", 2_001)),
        Arguments.of("too complex", nest(nest("(", ")", 99) + " + ", "", 200)),
        Arguments.of("too complex", nest("(", " BETWEEN true AND true)", 30)),
        Arguments.of("too complex", nest("`NullIf`(", " or b, b)", 30)),
        Arguments.of("too complex", nest("(", " LIKE ANY (b, c))", 30)),
        Arguments.of("too complex", nest("CASE ", " WHEN 1 THEN 2 WHEN 2 THEN 1 END", 30)),
        Arguments.of("not closed", "a = '" + nest("(", ")", 20_000)),
        Arguments.of("within a comment", nest("/* ", " */", 1_000)),
        Arguments.of("follows a number", "1e-5r'\\' " + nest("(", ")", 101) + " --'"));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource
  void beyondTheLimits(String reason, String where) {
    assertThatThrownBy(new Query(List.of(), where)::checked)
        .isInstanceOfSatisfying(
            CalveException.class, e -> assertThat(e.kind()).isEqualTo(CalveException.Kind.USAGE))
        .hasMessageContaining(reason);
  }

  static Stream<String> withinTheLimits() {
    return Stream.of(
        nest("(", " OR b = 1)", 100),
        nest("replace(", ", 'x', 'y')", 50) + " BETWEEN 'a' AND 'b'",
        nest("(day BETWEEN 1 AND 2 AND b = 'x') OR ", "", 600),
        "id IN (" + "-1,".repeat(30_000) + "1)",
        "CASE lower(a) " + "WHEN 'x' THEN 1 ".repeat(1_000) + "END = 1",
        "a = '" + "(\\'".repeat(30_000) + "' -- it's (((",
        "a /* " + "(".repeat(90_000) + " */ = 'it''s' OR'x' = `end`",
        "f(case) = end");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void withinTheLimits(String where) {
    Query query = new Query(List.of(), where);

    assertThat(query.checked()).isEqualTo(query);
  }

  @Test
  void theColumnsAreLimitedToo() {
    assertThatThrownBy(new Query(Collections.nCopies(60_000, "a"), null)::checked)
        .hasMessageContaining("list of columns");
  }
}
