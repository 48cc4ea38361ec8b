package dev.calve.core;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads keywords, durations and zones as people write them. A mistake is a usage error. */
public final class UserInput {
  private static final Pattern DURATION_PART =
      Pattern.compile("\\G\\s*(\\d{1,6}(?:\\.\\d{1,3})?)\\s*([a-z]+)");

  private static final Pattern HIVE_DURATION =
      Pattern.compile("(\\d{1,9})\\s*(ms|milli|[smhd])?[a-z]*");

  private UserInput() {}

  /** A keyword without its letter case, hyphens and underscores. */
  public static String fold(String word) {
    return word.strip().toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
  }

  /** The constant that a word names. */
  public static <E extends Enum<E>> E choice(String word, Class<E> type) {

    for (E constant : type.getEnumConstants()) {
      if (fold(constant.name()).equals(fold(word))) {
        return constant;
      }
    }
    throw CalveException.usage(
        "'%s' is not one of %s.".formatted(word, String.join(", ", labels(type))));
  }

  /** An enum's constants as users write them. */
  public static <E extends Enum<E>> List<String> labels(Class<E> type) {
    return Arrays.stream(type.getEnumConstants())
        .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
        .toList();
  }

  /** The known word that is the fewest edits away. */
  public static String nearest(String word, Collection<String> known) {
    String typed = fold(word.substring(0, Math.min(word.length(), 100)));
    return Collections.min(known, Comparator.comparingInt(other -> edits(typed, fold(other))));
  }

  private static int edits(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 2);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }

  /** Reads "90s", "10m", "1h30m", "2 days" or "0". */
  public static Duration duration(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (lower.equals("0")) {
      return Duration.ZERO;
    }
    Matcher part = DURATION_PART.matcher(lower);
    double millis = 0;
    int end = 0;
    while (part.find() && unitMillis(part.group(2)) > 0) {
      millis += Double.parseDouble(part.group(1)) * (double) unitMillis(part.group(2));
      end = part.end();
    }
    if (end == 0 || end < lower.length()) {
      throw CalveException.usage(
          "'%s' is not a duration. Write it with a unit, as in 30s, 10m, 2h or 1d."
              .formatted(text));
    }
    return Duration.ofMillis(Math.round(millis));
  }

  /** Also reads Hive's notation: a bare number is seconds, and a unit is known by how it begins. */
  public static Duration hiveDuration(String text) {
    Matcher time = HIVE_DURATION.matcher(text.toLowerCase(Locale.ROOT));
    if (!time.matches()) {
      return duration(text);
    }
    String unit = Objects.toString(time.group(2), "s").replace("milli", "ms");
    return Duration.ofMillis(Long.parseLong(time.group(1)) * unitMillis(unit));
  }

  private static long unitMillis(String unit) {
    return switch (unit) {
      case "ms" -> 1;
      case "s", "sec", "secs", "second", "seconds" -> 1_000;
      case "m", "min", "mins", "minute", "minutes" -> 60_000;
      case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
      case "d", "day", "days" -> 86_400_000;
      default -> 0;
    };
  }

  /** A duration as {@link #duration} reads it. */
  public static String format(Duration duration) {
    String text = duration.toString().substring(2).toLowerCase(Locale.ROOT);
    return duration.toDays() > 0 && duration.toSeconds() % 86_400 == 0
        ? duration.toDays() + "d"
        : text;
  }

  /** A zone's name or offset, in any letter case. */
  public static ZoneId zone(String text) {
    String name = text.strip();
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(name::equalsIgnoreCase)
              .findFirst()
              .orElse(name.toUpperCase(Locale.ROOT)));
    } catch (DateTimeException e) {
      throw CalveException.usage(
          "'%s' is not a time zone. Write it as in UTC or Europe/Berlin.".formatted(text));
    }
  }
}
