package dev.calve.core.projection;

import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The values that Athena projects for one partition key, and how each is spelled in a path. */
sealed interface ProjectedKey
    permits ProjectedKey.Enumerated, ProjectedKey.Integers, ProjectedKey.Injected, ProjectedDates {

  static ProjectedKey of(KeyProperties key, Instant now) {
    return key.read(
        "type",
        type ->
            switch (type.strip().toLowerCase(Locale.ROOT)) {
              case "enum" ->
                  new Enumerated(key.read("values", text -> List.of(text.split(",", -1))));
              case "integer" -> Integers.of(key);
              case "date" -> ProjectedDates.of(key, now);
              case "injected" -> new Injected();
              default -> throw new IllegalArgumentException();
            });
  }

  /** The partition's value, if Athena would put this very text into a path. */
  Optional<String> value(String text);

  /** The text that a value may have in a path. {@link #value} says whether it is projected. */
  default String text(String value) {
    return value;
  }

  /** Whether a text that ends with a slash can be the start of a value's. */
  default boolean startsWith(String text) {
    return false;
  }

  /** Spaces belong to the values. */
  record Enumerated(List<String> values) implements ProjectedKey {
    @Override
    public Optional<String> value(String text) {
      return Optional.of(text).filter(values::contains);
    }

    @Override
    public boolean startsWith(String text) {
      return values.stream().anyMatch(value -> value.startsWith(text));
    }
  }

  record Integers(long least, long most, long interval, int digits) implements ProjectedKey {
    static Integers of(KeyProperties key) {
      List<Long> range = key.range(Long::valueOf);
      return new Integers(
          range.get(0),
          range.get(1),
          key.interval(),
          key.read("digits", "0", text -> Byte.parseByte(text.strip())));
    }

    @Override
    public Optional<String> value(String text) {
      return number(text)
          .filter(
              number ->
                  least <= number
                      && number <= most
                      && Long.remainderUnsigned(number - least, interval) == 0)
          .map(this::padded)
          .filter(text::equals);
    }

    @Override
    public String text(String value) {
      return number(value).map(this::padded).orElse(value);
    }

    private static Optional<Long> number(String text) {
      return Optional.of(text)
          .filter(digits -> digits.matches("-?\\d{1,127}"))
          .map(BigInteger::new)
          .filter(number -> number.bitLength() < Long.SIZE)
          .map(BigInteger::longValue);
    }

    private String padded(long number) {
      return String.format(Locale.ROOT, "%0" + Math.max(1, digits) + "d", number);
    }
  }

  /** Any one folder's name, or a part of it: each query names the value that it wants. */
  record Injected() implements ProjectedKey {
    @Override
    public Optional<String> value(String text) {
      return Optional.of(text).filter(name -> !name.contains("/"));
    }
  }
}
