package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Against a sorted set of keys, with pages small enough to end anywhere. */
class S3BatchListingTest {
  private static final List<String> NAMES =
      Stream.of("a", "b", "c", "d", "e", "f", "g", "h")
          .flatMap(name -> Stream.of(name, name + "-", name + "/b", name + "0"))
          .toList();

  private int requests;

  private Function<String, ListObjectsV2Response> bucket(NavigableSet<String> keys, int pageSize) {
    return after -> {
      requests++;
      NavigableSet<String> rest = keys.tailSet(after, false);
      return page(rest.stream().limit(pageSize).toList(), rest.size() > pageSize);
    };
  }

  private static ListObjectsV2Response page(List<String> keys, boolean more) {
    return ListObjectsV2Response.builder()
        .contents(keys.stream().map(key -> S3Object.builder().key(key).build()).toList())
        .isTruncated(more)
        .build();
  }

  @Test
  void aFolderThatItReportsIsWhole() {
    Random random = new Random(1);
    int reported = 0;
    for (int round = 0; round < 2_000; round++) {
      NavigableSet<String> keys = new TreeSet<>();
      NAMES.forEach(
          name -> IntStream.range(0, random.nextInt(4)).forEach(i -> keys.add(name + "/" + i)));
      List<String> prefixes =
          NAMES.stream().filter(name -> random.nextInt(4) > 0).map(name -> name + "/").toList();

      Map<String, List<S3Object>> whole =
          S3BatchListing.run(prefixes, bucket(keys, 1 + random.nextInt(40)));

      whole.forEach(
          (prefix, objects) ->
              assertThat(objects.stream().map(S3Object::key))
                  .containsExactlyElementsOf(
                      keys.stream().filter(key -> key.startsWith(prefix)).toList()));
      reported += whole.size();
    }
    assertThat(reported).isGreaterThan(2_000);
  }

  @Test
  void smallFoldersShareRequests() {
    NavigableSet<String> keys = new TreeSet<>();
    List<String> prefixes = IntStream.range(0, 500).mapToObj(p -> "p=" + p + "/").toList();
    prefixes.forEach(prefix -> IntStream.range(0, 10).forEach(i -> keys.add(prefix + i)));

    assertThat(S3BatchListing.run(prefixes, bucket(keys, 1_000))).hasSize(500);
    assertThat(requests).isEqualTo(6);
  }

  @Test
  void aStoreThatDoesNotSortIsNotBelieved() {
    assertThat(
            S3BatchListing.run(
                List.of("a/", "b/"), after -> page(List.of("a/1", "c/1", "b/1"), true)))
        .isEmpty();
  }
}
