package dev.calve.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.table.TableName;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String TEXT =
      """
      maxCutoversPerDay: 200
      rules:
        - tables: sales.tmp_*
          convert: never
        - tables: [sales.*, web.clicks]
          convert: in-place   # a comment
          allowRewrite: true
          verify: full
          quietFor: 1h30m
          lateWrites: sync
          window: "22:00-06:00 Europe/Berlin"
          sourceZone: America/New_York
      """;

  @Test
  void readsEveryValueAndFillsInDefaults() {
    Policy policy = Policy.parse(TEXT, "p.yaml");

    assertThat(policy.maxCutoversPerDay()).isEqualTo(200);
    Rule first = policy.ruleFor(TableName.parse("sales.tmp_1")).orElseThrow();
    assertThat(first.convert()).isEqualTo(Rule.Convert.NEVER);
    assertThat(first.options()).isEqualTo(Options.DEFAULTS);
    assertThat(first.quietFor()).hasMinutes(5);
    Rule second = policy.ruleFor(TableName.parse("WEB.Clicks")).orElseThrow();
    assertThat(second.convert()).isEqualTo(Rule.Convert.IN_PLACE);
    assertThat(second.quietFor()).hasMinutes(90);
    assertThat(second.lateWrites()).isEqualTo(Rule.LateWrites.SYNC);
    assertThat(second.options().allowRewrite()).isTrue();
    assertThat(second.options().verify()).isEqualTo(VerifyLevel.FULL);
    assertThat(second.options().sourceZone()).isEqualTo(ZoneId.of("America/New_York"));
    assertThat(second.window())
        .isEqualTo(new Window(LocalTime.of(22, 0), LocalTime.of(6, 0), ZoneId.of("Europe/Berlin")));
    assertThat(policy.ruleFor(TableName.parse("web.views"))).isEmpty();
  }

  @Test
  void readsTheSameHoweverItWasSaved() {
    Policy clean = Policy.parse(TEXT, "p");

    assertThat(Policy.parse("\uFEFF" + TEXT.replace("\n", "\r\n"), "p")).isEqualTo(clean);
    assertThat(Policy.parse(TEXT.toUpperCase(Locale.ROOT), "p")).isEqualTo(clean);
    assertThat(Policy.parse(TEXT.getBytes(StandardCharsets.UTF_16), "p")).isEqualTo(clean);
    assertThat(Policy.parse(TEXT.replace("[", "").replace("]", ""), "p")).isEqualTo(clean);
  }

  @Test
  void rulesCanShareKeysThroughAnAnchor() {
    Policy policy =
        Policy.parse("rules:\n- &a {tables: a.*, convert: snapshot}\n- {<<: *a, tables: b.*}", "p");

    assertThat(policy.ruleFor(TableName.parse("b.t")).orElseThrow().convert())
        .isEqualTo(Rule.Convert.SNAPSHOT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          quietFor: 1h30m  | quiteFor: 1h    | line 9: unknown key 'quiteFor'. Did you mean 'quietFor'?
          allowRewrite     | rewrite         | line 7: unknown key 'rewrite'. Did you mean 'rewriteAll'?
          verify: full     | CONVERT: never  | line 8: duplicate key 'convert'
          1h30m            | 10              | line 9: quietFor: '10' is not a duration
          1h30m            | 1h30x           | line 9: quietFor: '1h30x' is not a duration
          in-place         | inline          | line 6: convert: 'inline' is not one of in-place, snapshot, never
          tables: sales.tmp_* | mode: observe | line 3: the key 'tables' is missing
          sales.tmp_*      | *.tmp           | Quote a pattern that begins with *
          sales.tmp_*      | sales           | line 3: tables: 'sales' is not a table name
          200              | -1              | line 1: maxCutoversPerDay: '-1' is not a whole number
          22:00            | 25:00           | line 11: window:
          America/New_York | Mars            | line 12: sourceZone: 'Mars' is not a time zone
          verify: full     | accept: VIEW    | line 8: accept: 'VIEW' cannot be accepted
          """)
  void namesTheLineAndTheMistake(String good, String bad, String message) {
    assertThatThrownBy(() -> Policy.parse(TEXT.replace(good, bad), "p.yaml"))
        .isInstanceOf(CalveException.class)
        .hasMessageStartingWith("p.yaml, line")
        .hasMessageContaining(message);
  }

  @Test
  void anEmptyFileIsAMistakeSinceItMayBeHalfWritten() {
    assertThatThrownBy(() -> Policy.parse("", "p.yaml")).hasMessageContaining("p.yaml is empty");
  }

  @ParameterizedTest
  @CsvSource({
    "22:00-06:00 UTC, 2026-03-14T23:00:00Z, 2026-03-14T23:00:00Z",
    "22:00-06:00 UTC, 2026-03-14T05:59:00Z, 2026-03-14T05:59:00Z",
    "22:00-06:00 UTC, 2026-03-14T06:00:00Z, 2026-03-14T22:00:00Z",
    "9:00-17:00, 2026-03-14T18:00:00Z, 2026-03-15T09:00:00Z",
    "00:00-24:00, 2026-03-14T18:00:00Z, 2026-03-14T18:00:00Z",
    "02:30-04:00 Europe/Berlin, 2026-10-25T01:10:00Z, 2026-10-25T01:30:00Z"
  })
  void aWindowKnowsWhenItOpens(String window, Instant now, Instant opens) {
    assertThat(Window.parse(window).opens(now)).isEqualTo(opens);
  }
}
