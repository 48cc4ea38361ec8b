package dev.calve.core.settings;

import dev.calve.core.UserInput;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The values that a setting takes.
 *
 * @param expected completes "'x' is not ..."
 * @param parser throws for a wrong value
 */
public record SettingType<T>(String expected, Function<String, T> parser) {
  /** Takes any value, so no message ever quotes one. Every secret has this type or the next. */
  static final SettingType<String> TEXT = new SettingType<>("text", text -> text);

  static final SettingType<List<String>> LIST =
      new SettingType<>(
          "a list with commas",
          text ->
              Stream.of(text.split(",", -1)).map(String::strip).filter(s -> !s.isEmpty()).toList());
  static final SettingType<Boolean> FLAG =
      TEXT.map(UserInput::fold)
          .where("true or false", s -> s.matches("true|false"))
          .map("true"::equals);
  static final SettingType<String> FOLDER =
      TEXT.map(text -> (text.startsWith("/") ? "file:" + text : text).replaceFirst("/+$", ""))
          .where("a URI or an absolute path", uri -> uri.matches("[A-Za-z][\\w+.-]*:/.*"));

  /** Entries and records store it, so it may hold no password. */
  static final SettingType<String> URL =
      TEXT.map(text -> text.replaceFirst("/+$", ""))
          .where(
              "an http or https URL without a password",
              url -> url.matches("https?://[^/@?#\\s]+(/[^?#\\s]*)?"));

  static final SettingType<Duration> DURATION =
      new SettingType<>("a duration, such as 30s or 10m", UserInput::duration);
  static final SettingType<Duration> PERIOD =
      DURATION.where("a duration above 0, such as 30s or 10m", duration -> !duration.isZero());
  static final SettingType<Duration> HIVE_DURATION =
      new SettingType<>("a duration or seconds, such as 5m or 90", UserInput::hiveDuration);
  static final SettingType<Duration> SIGNED_SECONDS =
      new SettingType<>("a number of seconds", text -> Duration.ofSeconds(Long.parseLong(text)));
  static final SettingType<Duration> SECONDS =
      SIGNED_SECONDS.where(
          "a number of seconds from 0", time -> !time.isNegative() && time.toSeconds() < 1e12);

  static final SettingType<Integer> COUNT = between(1, 999_999_999);

  static SettingType<Long> atLeast(long least) {
    return TEXT.map(Long::valueOf).where("a whole number from " + least, n -> n >= least);
  }

  static SettingType<Integer> between(int least, int most) {
    return TEXT.map(Integer::valueOf)
        .where("a number from " + least + " to " + most, n -> n >= least && n <= most);
  }

  static <E extends Enum<E>> SettingType<E> choice(Class<E> type) {
    return new SettingType<>(
        String.join(" or ", UserInput.labels(type)), word -> UserInput.choice(word, type));
  }

  static <E extends Enum<E>> SettingType<List<E>> choices(Class<E> type) {
    return new SettingType<>(
        "a list of " + String.join(", ", UserInput.labels(type)),
        LIST.parser.andThen(
            words -> words.stream().map(word -> UserInput.choice(word, type)).toList()));
  }

  private <R> SettingType<R> map(Function<T, R> conversion) {
    return new SettingType<>(expected, parser.andThen(conversion));
  }

  private SettingType<T> where(String narrower, Predicate<T> valid) {
    return new SettingType<>(
        narrower,
        text -> {
          T value = parser.apply(text);
          if (!valid.test(value)) {
            throw new IllegalArgumentException();
          }
          return value;
        });
  }
}
