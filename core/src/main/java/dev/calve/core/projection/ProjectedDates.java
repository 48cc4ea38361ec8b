package dev.calve.core.projection;

import dev.calve.core.schema.HiveType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A projection of the type {@code date}: the times from {@code first} to {@code last} in equal
 * steps, in UTC. A string key has a time's text as its value, and a date or timestamp key the time.
 */
record ProjectedDates(
    DateTimeFormatter format,
    LocalDateTime first,
    LocalDateTime last,
    long interval,
    ChronoUnit unit,
    HiveType.Kind column)
    implements ProjectedKey {
  private static final Pattern RELATIVE =
      Pattern.compile("(?i)NOW(?:\\s*([+-])\\s*(\\d{1,9})\\s*([a-z]+))?");
  private static final DateTimeFormatter HIVE_TIMESTAMP =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd[ HH:mm:ss]")
          .toFormatter(Locale.ROOT);

  static ProjectedDates of(KeyProperties key, Instant now) {
    LocalDateTime utc = LocalDateTime.ofInstant(now, ZoneOffset.UTC);
    DateTimeFormatter format =
        key.read(
            "format",
            pattern -> {
              DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
              // A week-based year, for one, does not lead back to its date.
              String sample = formatter.format(LocalDateTime.of(2021, 11, 23, 17, 45, 56));
              if (!formatter.format(parse(formatter, sample)).equals(sample)) {
                throw new IllegalArgumentException();
              }
              return formatter;
            });
    List<LocalDateTime> range = key.range(end -> bound(format, end, utc));
    String letters = key.read("format", pattern -> pattern.replaceAll("'[^']*'", ""));
    String usual =
        letters.matches(".*[HhKkmsS].*") ? "" : letters.matches(".*[dD].*") ? "DAYS" : "MONTHS";
    return new ProjectedDates(
        format,
        parse(format, format.format(range.get(0))),
        range.get(1),
        key.interval(),
        usual.isEmpty()
            ? key.read("interval.unit", ProjectedDates::unit)
            : key.read("interval.unit", usual, ProjectedDates::unit),
        key.key().type().kind());
  }

  private static LocalDateTime bound(DateTimeFormatter format, String text, LocalDateTime now) {
    Matcher relative = RELATIVE.matcher(text);
    if (!relative.matches()) {
      return parse(format, text);
    }
    return relative.group(1) == null
        ? now
        : now.plus(Long.parseLong(relative.group(1) + relative.group(2)), unit(relative.group(3)));
  }

  private static ChronoUnit unit(String word) {
    String plural = word.strip().toUpperCase(Locale.ROOT).replaceFirst("S?$", "S");
    return ChronoUnit.valueOf(plural.replace("MILLISECONDS", "MILLIS"));
  }

  /** What a format leaves out is at its least. */
  private static LocalDateTime parse(DateTimeFormatter format, String text) {
    TemporalAccessor parsed = format.parse(text);
    LocalDateTime time = LocalDateTime.of(2000, 1, 1, 0, 0);
    for (ChronoField field :
        List.of(
            ChronoField.YEAR,
            ChronoField.MONTH_OF_YEAR,
            ChronoField.DAY_OF_MONTH,
            ChronoField.NANO_OF_DAY)) {
      time = parsed.isSupported(field) ? time.with(field, parsed.getLong(field)) : time;
    }
    return time;
  }

  @Override
  public Optional<String> value(String text) {
    try {
      LocalDateTime time = parse(format, text);
      // Steps may be finer than the format, so the first one that is not before it counts.
      LocalDateTime step =
          first.plus(Math.max(0, unit.between(first, time)) / interval * interval, unit);
      LocalDateTime projected = step.isBefore(time) ? step.plus(interval, unit) : step;
      if (projected.isAfter(last) || !format.format(projected).equals(text)) {
        return Optional.empty();
      }
      return Optional.of(
          switch (column) {
            case DATE -> time.toLocalDate().toString();
            case TIMESTAMP -> HIVE_TIMESTAMP.format(time);
            default -> text;
          });
    } catch (DateTimeException | ArithmeticException noTime) {
      return Optional.empty();
    }
  }

  @Override
  public String text(String value) {
    try {
      return column == HiveType.Kind.DATE || column == HiveType.Kind.TIMESTAMP
          ? format.format(parse(HIVE_TIMESTAMP, value))
          : value;
    } catch (DateTimeException noTime) {
      return value;
    }
  }

  @Override
  public boolean startsWith(String text) {
    return slashes(text) <= slashes(format.format(first));
  }

  private static long slashes(String text) {
    return text.chars().filter(c -> c == '/').count();
  }
}
