package dev.calve.storage;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Lists many folders of one table with flat listings. It skips what lies between them, and stops as
 * soon as a request finishes only a few, since large folders are listed faster side by side.
 */
final class S3BatchListing {
  /** The order in which S3 lists keys. */
  private static final Comparator<String> KEY_ORDER =
      Comparator.comparing(
          (String key) -> key.getBytes(StandardCharsets.UTF_8), Arrays::compareUnsigned);

  private static final int WORTH_GOING_ON = 8;

  private S3BatchListing() {}

  /**
   * The objects of each prefix that has some and was listed to its end.
   *
   * @param prefixes each ending in a slash
   * @param after one page of the table's keys, from after the given one
   */
  static Map<String, List<S3Object>> run(
      Collection<String> prefixes, Function<String, ListObjectsV2Response> after) {
    TreeSet<String> open = new TreeSet<>(KEY_ORDER);
    open.addAll(prefixes);
    Map<String, List<S3Object>> whole = new HashMap<>();
    for (int finished = WORTH_GOING_ON; finished >= WORTH_GOING_ON && open.size() >= 2; ) {
      // The key that equals the prefix is a folder marker.
      String from = open.first();
      ListObjectsV2Response page = after.apply(from);
      List<S3Object> objects = page.contents();
      String last = from;
      Map<String, List<S3Object>> seen = new HashMap<>();
      for (S3Object object : objects) {
        if (KEY_ORDER.compare(last, object.key()) >= 0) {
          // A store that does not sort its keys gives no proof that a folder has ended.
          return Map.of();
        }
        last = object.key();
        for (int slash = last.indexOf('/'); slash >= 0; slash = last.indexOf('/', slash + 1)) {
          seen.computeIfAbsent(last.substring(0, slash + 1), absent -> new ArrayList<>())
              .add(object);
        }
      }
      boolean more = Boolean.TRUE.equals(page.isTruncated());
      int before = open.size();
      for (String prefix : List.copyOf(more ? open.headSet(last) : open)) {
        if (!more || !last.startsWith(prefix)) {
          open.remove(prefix);
          Optional.ofNullable(seen.get(prefix)).ifPresent(found -> whole.put(prefix, found));
        }
      }
      finished = before - open.size();
    }
    return whole;
  }
}
