package dev.calve.core.table;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares locations, which catalogs spell in several ways. */
public final class Locations {
  private static final Pattern PARTS =
      Pattern.compile("(?s)(?:([a-zA-Z][\\w+.-]*):)?(?://([^/]*))?(.*)");

  private Locations() {}

  public static String trimmed(String location) {
    int end = location.length();
    while (end > 1 && location.charAt(end - 1) == '/' && location.charAt(end - 2) != ':') {
      end--;
    }
    return location.substring(0, end);
  }

  /** One spelling for all that name the same place. It is for comparing, not for opening. */
  public static String canonical(String location) {
    Matcher parts = PARTS.matcher(location);
    if (!parts.matches()) {
      return location;
    }
    String scheme = parts.group(1) == null ? "file" : parts.group(1).toLowerCase(Locale.ROOT);
    Deque<String> path = new ArrayDeque<>();
    for (String segment : parts.group(3).split("/", -1)) {
      if (segment.equals("..")) {
        path.pollLast();
      } else if (!segment.isEmpty() && !segment.equals(".")) {
        path.add(segment);
      }
    }
    String store =
        (scheme.matches("s3[an]") ? "s3" : scheme) + "://" + Objects.toString(parts.group(2), "");
    return path.isEmpty() ? store : store + "/" + String.join("/", path);
  }

  /** Whether a location is the folder, or lies inside it. */
  public static boolean within(String location, String folder) {
    return (canonical(location) + "/").startsWith(canonical(folder) + "/");
  }

  /** Whether a location is a whole bucket or file system, which has no place beside it. */
  public static boolean isRoot(String location) {
    String canonical = canonical(location);
    return canonical.indexOf('/', canonical.indexOf("://") + 3) < 0;
  }

  /** Whether Hadoop would expand its path as a pattern. */
  public static boolean hasWildcard(String location) {
    return location.replaceFirst("^[^/]*//[^/]*", "").matches("(?s).*[*?\\[{].*");
  }

  public static boolean same(String one, String other) {
    return canonical(one).equals(canonical(other));
  }
}
