package dev.calve.jobs.source;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.shape.Stored.Trait;
import dev.calve.jobs.shape.Timekeeping;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.jspecify.annotations.Nullable;

/** The rules for calendars and zones. Nothing here depends on the machine's zone. */
public final class Times {
  /** From this day on, the Julian and the Gregorian way of counting days agree. */
  static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /** Before 1900, Java's old and new time libraries also disagree on zones' offsets. */
  static final long FIRST_AGREED_MICROS =
      TimeUnit.DAYS.toMicros(LocalDate.of(1900, 1, 2).toEpochDay());

  private final Options options;
  private final Timekeeping clock;
  private final ZoneId zone;

  public Times(Options options, Timekeeping clock) {
    this.options = options;
    this.clock = clock;
    this.zone = Objects.requireNonNullElse(options.sourceZone(), ZoneOffset.UTC);
  }

  /** Whether a value is a date or a timestamp from the years in which calendars differ. */
  public static boolean old(Stored column, long value) {
    return (column.kind() == Stored.Kind.DATE && value < FIRST_GREGORIAN_DAY)
        || (column.kind() == Stored.Kind.TIMESTAMP && value < FIRST_AGREED_MICROS);
  }

  /** The calendar of a column: the file's word, or else the user's. */
  public Calendar calendar(Stored stored) {
    return chosen(clock.calendarOf(stored));
  }

  /** Whether a timestamp's number differs between the file and the result. */
  public boolean shifts(Stored stored, Target target) {
    ZoneId writer = writerZone(stored, target);
    return writer != null
        ? !(target.instant() && writer.getRules().equals(zone.getRules()))
        : stored.is(Trait.WALL_CLOCK) == target.instant() && !isUtc(zone);
  }

  int date(Target column, int days, Coercion coercion) {
    Calendar calendar = chosen(clock.calendar());
    if (days >= FIRST_GREGORIAN_DAY || calendar == Calendar.GREGORIAN) {
      return days;
    }
    noteJulian(column, calendar, coercion);
    return RebaseDateTime.rebaseJulianToGregorianDays(days);
  }

  Function<Object, @Nullable Object> timestamp(Stored stored, Target target, Coercion coercion) {
    Calendar calendar = calendar(stored);
    boolean shifts = shifts(stored, target);
    ZoneId writer = writerZone(stored, target);
    boolean wallClock = stored.is(Trait.WALL_CLOCK);
    String rebaseZone =
        wallClock || writer != null
            ? "UTC"
            : Objects.requireNonNullElse(clock.rebaseZone(), TimeZone.getTimeZone(zone).getID());
    return value -> {
      long micros = ((Number) value).longValue();
      if (micros < FIRST_AGREED_MICROS && calendar != Calendar.GREGORIAN) {
        long rebased = RebaseDateTime.rebaseJulianToGregorianMicros(rebaseZone, micros);
        if (rebased != micros) {
          noteJulian(target, calendar, coercion);
          micros = rebased;
        }
      }
      if (!shifts) {
        return micros;
      }
      long wall =
          wallClock
              ? micros
              : DateTimeUtils.convertTz(micros, ZoneOffset.UTC, writer == null ? zone : writer);
      return target.instant() ? DateTimeUtils.convertTz(wall, zone, ZoneOffset.UTC) : wall;
    };
  }

  private Calendar chosen(Calendar files) {
    return files == Calendar.AUTO ? options.calendar() : files;
  }

  private static void noteJulian(Target column, Calendar calendar, Coercion coercion) {
    if (calendar == Calendar.AUTO) {
      throw new FileProblem(
              Code.UNKNOWN_CALENDAR,
              "column %s holds very old dates, and the file does not say in which calendar"
                  .formatted(column.path()))
          .rejection();
    }
    coercion.remark(Code.LEGACY_CALENDAR, column, "holds old dates in the Julian calendar");
  }

  /**
   * The zone in which Hive 3 shows a stored instant, whatever the reader's own; null for UTC or
   * none.
   */
  private @Nullable ZoneId writerZone(Stored stored, Target target) {
    if (clock.writerZone() == null || stored.is(Trait.WALL_CLOCK)) {
      return null;
    }
    ZoneId writer = ZoneId.of(clock.writerZone(), ZoneId.SHORT_IDS);
    if (isUtc(writer)) {
      return null;
    }
    if (options.sourceZone() == null) {
      throw new FileProblem(
              Code.WRITER_ZONE,
              "Hive shows column %s in its writer's zone %s, and Spark in its own"
                  .formatted(target.path(), writer))
          .rejection();
    }
    return writer;
  }

  private static boolean isUtc(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC);
  }
}
