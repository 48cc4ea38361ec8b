package dev.calve.engine.views;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.CalveException;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's views by the words in their queries. All tables share one reading, and only a view
 * that has a table's name among its words is ever parsed.
 */
public final class ViewIndex {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("\\W+");

  /** How long a reading serves, beyond {@link #FOR_STATUS}, for each page that it took. */
  private static final Duration FOR_STATUS_PER_PAGE = Duration.ofSeconds(1);

  private static final Duration FOR_STATUS = Duration.ofMinutes(1);

  /** The same for a change, which keeps a busy service to ten pages a second. */
  private static final Duration FOR_CHANGE_PER_PAGE = Duration.ofMillis(100);

  private final SourceCatalog catalog;
  private final Clock clock;
  private final boolean enabled;
  private final boolean oneCommand;

  private volatile Reading reading = new Reading(Instant.MIN, 0, Map.of(), Map.of(), null);

  /**
   * One reading of the catalog's views.
   *
   * @param views keeps up with the views that are read again singly
   * @param refusal why the catalog did not list them
   */
  record Reading(
      Instant at,
      int pages,
      Map<TableName, ParsedView> views,
      Map<String, List<TableName>> byWord,
      @Nullable String refusal) {

    /** The views that read a table, also through others. Each comes after those that it reads. */
    List<ParsedView> dependents(TableName table) {
      Deque<ParsedView> ordered = new ArrayDeque<>();
      collect(table, new HashSet<>(Set.of(table)), ordered);
      return List.copyOf(ordered);
    }

    private void collect(TableName relation, Set<TableName> seen, Deque<ParsedView> ordered) {
      List<TableName> candidates =
          words(relation.table())
              .map(word -> byWord.getOrDefault(word, List.of()))
              .min(Comparator.comparingInt(List::size))
              .orElse(List.of());
      for (TableName name : candidates) {
        ParsedView view = views.get(name);
        if (view != null && view.query().reads().contains(relation) && seen.add(name)) {
          collect(name, seen, ordered);
          ordered.push(view);
        }
      }
    }
  }

  /**
   * Creates an index that reads nothing until it is asked.
   *
   * @param oneCommand whether a change can rely on the reading that a status would use
   */
  public ViewIndex(
      SourceCatalog catalog, Clock clock, Map<String, String> conf, boolean oneCommand) {
    this.catalog = catalog;
    this.clock = clock;
    this.enabled = CalveSettings.FIND_VIEWS.in(conf);
    this.oneCommand = oneCommand;
  }

  Reading forStatus() {
    return recent(FOR_STATUS, FOR_STATUS_PER_PAGE);
  }

  Reading forChange() {
    return oneCommand ? forStatus() : recent(Duration.ZERO, FOR_CHANGE_PER_PAGE);
  }

  /** Reads one view again. */
  Optional<ParsedView> refresh(TableName name) {
    Optional<ParsedView> now = catalog.findView(name).map(this::parsed);
    if (reading.views().containsKey(name)) {
      reading.views().compute(name, (key, old) -> now.orElse(null));
    }
    return now;
  }

  private Reading recent(Duration least, Duration perPage) {
    Instant asked = clock.instant();
    Predicate<Reading> serves =
        last -> last.at().plus(least).plus(perPage.multipliedBy(last.pages())).isAfter(asked);
    if (enabled && !serves.test(reading)) {
      synchronized (this) {
        if (!serves.test(reading)) {
          reading = read();
        }
      }
    }
    return reading;
  }

  private Reading read() {
    Map<TableName, ParsedView> views = new ConcurrentHashMap<>();
    Map<String, List<TableName>> byWord = new HashMap<>();
    AtomicInteger pages = new AtomicInteger();
    String refusal = null;
    try {
      catalog.views(
          page -> {
            pages.incrementAndGet();
            for (View view : page) {
              ParsedView parsed = parsed(view);
              views.put(view.name(), parsed);
              words(parsed.text())
                  .forEach(
                      word ->
                          byWord.computeIfAbsent(word, key -> new ArrayList<>()).add(view.name()));
            }
          });
    } catch (CalveException e) {
      if (e.kind() != CalveException.Kind.FAILED) {
        throw e;
      }
      refusal = CalveException.describe(e);
    }
    return new Reading(clock.instant(), pages.get(), views, byWord, refusal);
  }

  /** A view that has not changed is not parsed again. */
  private ParsedView parsed(View view) {
    ParsedView known = reading.views().get(view.name());
    return known != null && known.view().equals(view) ? known : new ParsedView(view);
  }

  /** The empty word stands for every name that has no other. */
  private static Stream<String> words(String text) {
    return Stream.concat(Stream.of(""), BETWEEN_WORDS.splitAsStream(text.toLowerCase(Locale.ROOT)))
        .distinct();
  }
}
