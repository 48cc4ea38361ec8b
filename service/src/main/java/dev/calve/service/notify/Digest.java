package dev.calve.service.notify;

import dev.calve.core.Units;
import dev.calve.core.table.TableName;
import dev.calve.service.store.Notice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One owner's notices in one message. As JSON it is a webhook's body, whose field names are public.
 *
 * @param owner null for the tables that have none
 */
record Digest(String catalog, @Nullable String owner, List<Item> notices) {
  /** Keeps a message below the 40,000 characters at which Slack cuts it. */
  private static final int NAMED_IN_SLACK = 40;

  /** A notice that is sent twice has the same {@code id}. */
  record Item(String id, TableName table, Notice.Kind kind, String message, Instant at) {}

  static Digest of(String catalog, List<Notice> notices) {
    String owner = notices.get(0).owner();
    return new Digest(
        catalog,
        owner.isEmpty() ? null : owner,
        notices.stream()
            .map(n -> new Item(n.id(), n.table(), n.kind(), n.message(), n.createdAt()))
            .sorted(Comparator.comparing(Item::kind).thenComparing(Item::table))
            .toList());
  }

  /** As in "calve, for billing: 1 alarm, 2 coming cut-overs". */
  String subject() {
    Map<Notice.Kind, Long> counts =
        notices.stream()
            .collect(Collectors.groupingBy(Item::kind, TreeMap::new, Collectors.counting()));
    return oneLine(
        counts.entrySet().stream()
            .map(count -> Units.count(count.getValue(), noun(count.getKey())))
            .collect(
                Collectors.joining(
                    ", ",
                    "calve, for " + (owner == null ? "tables without an owner" : owner) + ": ",
                    "")));
  }

  private static String noun(Notice.Kind kind) {
    return switch (kind) {
      case ALARM -> "alarm";
      case BEFORE_FINALIZE -> "coming finalization";
      case BEFORE_CUTOVER -> "coming cut-over";
      case AFTER_CUTOVER -> "finished cut-over";
    };
  }

  String mail() {
    return "In the catalog " + catalog + ":\n\n" + text(Integer.MAX_VALUE);
  }

  /** The escapes keep a name from becoming a mention or a link. */
  String slack() {
    String text = subject() + "\n\n" + text(NAMED_IN_SLACK);
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  /** Each message once, below the tables to which it applies. */
  private String text(int named) {
    Map<String, List<String>> tables = new LinkedHashMap<>();
    for (Item item : notices) {
      tables
          .computeIfAbsent(item.message(), unused -> new ArrayList<>())
          .add(oneLine(item.table().toString()));
    }
    return tables.entrySet().stream()
        .map(group -> Units.some(group.getValue(), named) + "\n" + group.getKey() + "\n")
        .collect(Collectors.joining("\n"));
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }
}
