package dev.calve.jobs.shape;

import dev.calve.core.request.Calendar;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a file's writer did with dates and times.
 *
 * @param calendar of dates, and of timestamps other than INT96; {@code AUTO} where the file does
 *     not say
 * @param rebaseZone the zone in which Spark turned instants into the Julian calendar
 * @param writerZone the zone from which Hive shifted wall-clock times to UTC
 * @param microseconds whether the writer has no finer timestamps
 */
public record Timekeeping(
    Calendar calendar,
    Calendar int96Calendar,
    @Nullable String rebaseZone,
    @Nullable String writerZone,
    boolean microseconds)
    implements Serializable {

  public static Timekeeping of(Calendar calendar) {
    return new Timekeeping(calendar, calendar, null, null, false);
  }

  public Calendar calendarOf(Stored column) {
    return column.is(Stored.Trait.INT96) ? int96Calendar : calendar;
  }
}
