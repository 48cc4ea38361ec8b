package dev.calve.engine.spark.cluster;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the reason in a failed driver's log. */
final class DriverLog {
  private static final Pattern THROWN =
      Pattern.compile(
          "(?:Exception in thread \"main\" |Caused by: |User class threw exception: |^Error: )(.+)");
  private static final Pattern LOGGED = Pattern.compile(" ERROR (.+)");

  private DriverLog() {}

  /**
   * The last cause that was thrown, or else the last error that was logged, or else the last line.
   */
  static String error(String log) {
    List<String> lines = log.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    return last(lines, THROWN)
        .or(() -> last(lines, LOGGED))
        .orElse(lines.isEmpty() ? "its log is empty" : lines.get(lines.size() - 1));
  }

  private static Optional<String> last(List<String> lines, Pattern pattern) {
    return lines.stream()
        .map(pattern::matcher)
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .reduce((earlier, later) -> later);
  }
}
