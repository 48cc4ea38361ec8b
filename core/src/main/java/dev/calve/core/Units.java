package dev.calve.core;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Sizes and counts as messages show them. */
public final class Units {
  private static final List<String> BINARY = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Units() {}

  /** As in "512 B" or "1.5 GiB". */
  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    String number = String.format(Locale.ROOT, "%.1f", bytes / Math.pow(1024, power));
    return number.replace(".0", "") + " " + BINARY.get(power - 1);
  }

  /** As in "1 file" or "2,000 files". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** As in "a, b and 3 more". */
  public static String some(List<?> items, int most) {
    return items.stream().limit(most).map(String::valueOf).collect(Collectors.joining(", "))
        + (items.size() > most
            ? String.format(Locale.ROOT, " and %,d more", items.size() - most)
            : "");
  }

  /** As in "40s", "2m 5s" or "3h 20m". */
  public static String span(long seconds) {
    if (seconds < 60) {
      return seconds + "s";
    }
    return seconds < 3600
        ? seconds / 60 + "m " + seconds % 60 + "s"
        : seconds / 3600 + "h " + seconds % 3600 / 60 + "m";
  }
}
