package dev.calve.core.projection;

import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Athena's partition projection of one table, at one moment. It matches the folders that exist, and
 * never enumerates a range.
 */
public final class Projection {
  private static final String TEMPLATE = "storage.location.template";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]*)}");

  private final String root;
  private final List<ProjectedKey> keys;

  /** The template below the root: a literal, then a key and a literal in turn. */
  private final List<String> literals = new ArrayList<>();

  private final List<Integer> places = new ArrayList<>();

  /** Without a template, values are escaped as Hive does it. */
  private final boolean escaped;

  private Projection(Source source, Instant now) {
    List<String> names =
        source.partitionColumns().stream().map(key -> key.name().toLowerCase(Locale.ROOT)).toList();
    keys =
        source.partitionColumns().stream()
            .map(key -> ProjectedKey.of(new KeyProperties(source.table(), key), now))
            .toList();
    String given = source.table().properties().getOrDefault(TEMPLATE, "").strip();
    escaped = given.isEmpty();
    String template =
        Locations.trimmed(
                escaped
                    ? names.stream()
                        .map(name -> "/" + name + "=${" + name + "}")
                        .collect(Collectors.joining("", source.location(), ""))
                    : given)
            + "/";
    int from = template.lastIndexOf('/', Math.max(0, template.indexOf("${"))) + 1;
    root = template.substring(0, Math.max(0, from - 1));
    Matcher placeholder = PLACEHOLDER.matcher(template);
    while (placeholder.find()) {
      literals.add(template.substring(from, placeholder.start()));
      places.add(names.indexOf(placeholder.group(1).toLowerCase(Locale.ROOT)));
      from = placeholder.end();
    }
    literals.add(template.substring(from));
    if (places.contains(-1) || Set.copyOf(places).size() < keys.size()) {
      throw new InvalidProjectionException(
          "%s must have a placeholder for each partition key, and for nothing else"
              .formatted(TEMPLATE));
    }
    if (root.isEmpty() || root.endsWith(":/")) {
      throw new InvalidProjectionException(
          "%s must begin with a fixed bucket or folder".formatted(TEMPLATE));
    }
  }

  /** Throws {@link InvalidProjectionException}. */
  public static Projection of(Source source, Instant now) {
    return new Projection(source, now);
  }

  /** Empty unless the table has a projection that can be followed. */
  public static Optional<Projection> find(Source source, Instant now) {
    try {
      return source.projected() ? Optional.of(of(source, now)) : Optional.empty();
    } catch (InvalidProjectionException reportedAsAFinding) {
      return Optional.empty();
    }
  }

  /** The folder that holds every partition's. */
  public String root() {
    return root;
  }

  /** What a folder under the root is to Athena. It can be several partitions', and hold more. */
  public record Reading(List<List<String>> partitions, boolean holdsMore) {}

  public Reading read(String folder) {
    Search search = new Search(folder.substring(root.length() + 1) + "/");
    search.from(0, 0, Map.of());
    return new Reading(search.found, search.unfinished);
  }

  /** The folder in which Athena looks for a partition's files, if it looks for them at all. */
  public Optional<String> folderOf(List<String> values) {
    StringBuilder path = new StringBuilder(root + "/" + literals.get(0));
    for (int i = 0; i < places.size(); i++) {
      ProjectedKey key = keys.get(places.get(i));
      String value = values.get(places.get(i));
      String text = key.text(value);
      if (value.equals(Partition.NULL_VALUE) || key.value(text).isEmpty()) {
        return Optional.empty();
      }
      path.append(escaped ? Partition.escape(text) : text).append(literals.get(i + 1));
    }
    return Optional.of(Locations.trimmed(path.toString()));
  }

  /** Tries each length for each key, since nothing need stand between two of them. */
  private final class Search {
    private final String path;
    private final List<List<String>> found = new ArrayList<>();
    private boolean unfinished;

    Search(String path) {
      this.path = path;
    }

    void from(int part, int at, Map<Integer, String> values) {
      String literal = literals.get(part);
      if (!path.startsWith(literal, at)) {
        unfinished |= literal.startsWith(path.substring(at));
        return;
      }
      int start = at + literal.length();
      if (part == places.size()) {
        if (start == path.length()) {
          found.add(List.copyOf(new TreeMap<>(values).values()));
        }
        return;
      }
      int place = places.get(part);
      ProjectedKey key = keys.get(place);
      unfinished |= start == path.length() || (!escaped && key.startsWith(path.substring(start)));
      for (int end = start + 1; end < path.length(); end++) {
        String next = literals.get(part + 1);
        if (next.isEmpty() || next.charAt(0) == path.charAt(end)) {
          String text = path.substring(start, end);
          Optional<String> value =
              escaped && text.contains("/")
                  ? Optional.empty()
                  : key.value(escaped ? Partition.unescape(text) : text);
          if (value.isPresent() && values.getOrDefault(place, value.get()).equals(value.get())) {
            Map<Integer, String> more = new HashMap<>(values);
            more.put(place, value.get());
            from(part + 1, end, more);
          }
        }
      }
    }
  }
}
