package dev.calve.core.policy;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hours of each day in which work may start. They may span midnight. */
public record Window(LocalTime from, LocalTime to, ZoneId zone) {
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,2}):(\\d\\d)\\s*[-–]\\s*(\\d{1,2}):(\\d\\d)(?:\\s+(\\S+))?");

  /** Reads "22:00-06:00 UTC". The zone is UTC where none is given. */
  public static Window parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    try {
      if (form.matches()) {
        LocalTime from = time(form.group(1), form.group(2));
        LocalTime to = time(form.group(3), form.group(4));
        if (!from.equals(to) || form.group(3).equals("24")) {
          return new Window(
              from, to, UserInput.zone(form.group(5) == null ? "UTC" : form.group(5)));
        }
      }
    } catch (DateTimeException e) {
      throw notAWindow(text);
    }
    throw notAWindow(text);
  }

  private static CalveException notAWindow(String text) {
    return CalveException.usage(
        "'%s' is not a window. Write two different times, as in \"22:00-06:00 UTC\"."
            .formatted(text));
  }

  private static LocalTime time(String hour, String minute) {
    return hour.equals("24") && minute.equals("00")
        ? LocalTime.MIDNIGHT
        : LocalTime.of(Integer.parseInt(hour), Integer.parseInt(minute));
  }

  /** The first moment inside the window, from {@code now} on. */
  public Instant opens(Instant now) {
    ZonedDateTime local = now.atZone(zone);
    boolean started = !local.toLocalTime().isBefore(from);
    boolean unfinished = local.toLocalTime().isBefore(to);
    if (from.isBefore(to) ? started && unfinished : started || unfinished) {
      return now;
    }
    ZonedDateTime next = local.toLocalDate().plusDays(started ? 1 : 0).atTime(from).atZone(zone);
    // When clocks go back, the opening time comes twice.
    return next.isAfter(local) ? next.toInstant() : next.withLaterOffsetAtOverlap().toInstant();
  }

  @Override
  public String toString() {
    return from + "-" + to + " " + zone.getId();
  }
}
