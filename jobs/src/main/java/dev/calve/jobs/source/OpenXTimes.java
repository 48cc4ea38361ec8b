package dev.calve.jobs.source;

import dev.calve.core.finding.Code;
import dev.calve.jobs.problem.FileProblem;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dates and timestamps that OpenX's JSON SerDe reads. A time with an offset becomes UTC's.
 *
 * @param formats those of {@code timestamp.formats}, which replace the usual ones
 */
record OpenXTimes(List<DateTimeFormatter> formats) {
  /** From so many digits on, a number counts milliseconds, and below that seconds. */
  private static final int DIGITS_OF_MILLIS = 13;

  private static final DateTimeFormatter USUAL =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-M-d[[ ]['T']H:m[:s")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .appendPattern("]][XXX][XX]")
          .toFormatter(Locale.ROOT);

  static OpenXTimes of(@Nullable String patterns) {
    return new OpenXTimes(
        Stream.ofNullable(patterns)
            .flatMap(all -> Stream.of(all.split(",", -1)))
            .map(pattern -> DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH))
            .toList());
  }

  /** A count of days, or a date, after which a time is ignored. */
  static LocalDate date(String text) {
    return text.matches("-?\\d{1,9}")
        ? LocalDate.ofEpochDay(Long.parseLong(text))
        : LocalDate.from(USUAL.parse(text.strip()));
  }

  LocalDateTime timestamp(String text) {
    if (formats.isEmpty() && text.matches("-?\\d+")) {
      long count = Long.parseLong(text);
      return utc(
          text.length() >= DIGITS_OF_MILLIS
              ? Instant.ofEpochMilli(count)
              : Instant.ofEpochSecond(count));
    }
    if (formats.isEmpty() && text.matches("-?\\d*\\.\\d+([eE]\\+?\\d{1,2})?")) {
      return utc(
          Instant.ofEpochMilli(
              new BigDecimal(text).movePointRight(3).toBigInteger().longValueExact()));
    }
    for (DateTimeFormatter format : formats.isEmpty() ? List.of(USUAL) : formats) {
      try {
        TemporalAccessor time =
            format.parseBest(
                text.strip(), ZonedDateTime::from, LocalDateTime::from, LocalDate::from);
        if (time instanceof ZonedDateTime zoned) {
          return utc(zoned.toInstant());
        }
        return time instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) time;
      } catch (DateTimeParseException ignored) {
        // The next format may fit.
      }
    }
    throw new FileProblem(
            Code.UNREADABLE_VALUE,
            "it holds '%.40s', which OpenX does not read as a timestamp".formatted(text))
        .rejection();
  }

  String text(LocalDateTime time) {
    return formats.isEmpty()
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ')
        : formats.get(0).format(time.atZone(ZoneOffset.UTC));
  }

  private static LocalDateTime utc(Instant instant) {
    return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }
}
