package dev.calve.storage.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.core.table.WriteIds;
import dev.calve.core.table.WriteIds.Ranges;
import dev.calve.storage.StoredFile;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The expected folders follow the rules of Hive 3.1's AcidUtils, and Hive 4's for names with _v.
 */
class CommittedFilesTest {
  /** Write 3 is aborted and 8 open. Transaction 40 has not committed. */
  private static final WriteIds IDS =
      new WriteIds(9, Ranges.of(List.of(8L)), Ranges.of(List.of(3L)), 50, Ranges.of(List.of(40L)));

  private static FolderListing choose(String kind, String files) {
    Layout layout = new Layout(List.of(), "", "", "OrcSerde", Map.of(), List.of());
    Source source =
        Source.of(
            new HiveTable(
                new TableName("db", "t"),
                "MANAGED_TABLE",
                true,
                null,
                "s3://b/t",
                layout,
                List.of(),
                Map.of("transactional", "true", "transactional_properties", kind)));
    return new CommittedFiles(source)
        .choose(
            IDS.marker().apply(source.whole()),
            Stream.of(files.split(" +"))
                .map(
                    name ->
                        new StoredFile(
                            "s3://b/t/"
                                + (name.contains("/") || name.startsWith("0")
                                    ? name
                                    : name + "/bucket_00000"),
                            false,
                            1,
                            1))
                .toList());
  }

  private static String folder(String location) {
    return location.split("/", -1)[4];
  }

  @ParameterizedTest
  @CsvSource({
    "000000_0 delta_1_1_0 delta_3_3_0 delta_8_8_0 delta_9_9_0 delta_10_10_0, 000000_0 delta_1_1_0 delta_9_9_0",
    "000000_0 delta_1_1_0 base_2 base_4 delta_4_4_0 delta_5_5_0 delta_5_5_1, base_4 delta_5_5_0 delta_5_5_1",
    "delta_1_1_0 base_3 base_8 base_10, delta_1_1_0",
    "base_2 base_3 base_3/_metadata_acid, base_3",
    "base_2 base_9 base_9/_metadata_acid delta_9_9_0, base_2 delta_9_9_0",
    "base_2 base_9, base_9",
    "base_2 base_5_v40 base_6_v51 delta_5_5, base_2 delta_5_5",
    "base_2 base_5_v41 delta_5_5, base_5_v41",
    "delta_1_1_0 delta_2_2_0 delta_1_4 delta_4_4_0 delta_5_5_0, delta_1_4 delta_5_5_0",
    "delta_1_2_v41 delta_1_2_v42 delta_1_4_v40 delta_4_4_0 delta_4_4, delta_1_2_v42 delta_4_4",
    "000000_0 base_-9223372036854775808 base_-9223372036854775808/_metadata_acid delta_1_1, base_-9223372036854775808 delta_1_1"
  })
  void takesExactlyTheCommittedFiles(String files, String expected) {
    for (String kind : List.of("insert_only", "default")) {
      FolderListing listing = choose(kind, files);
      assertThat(listing.obstacle()).isNull();
      assertThat(listing.files())
          .extracting(file -> folder(file.location()))
          .containsExactlyInAnyOrder(expected.split(" "));
    }
  }

  @Test
  void aFileChangesItsIdentityWithTheDeletesThatMayNameIt() {
    String inserts = "000000_0 000000_0_copy_1 delta_1_1_0 delta_6_6_0 ";
    List<SourceFile> before =
        choose("default", inserts + "delete_delta_3_3_0 delete_delta_8_8_0").files();
    List<SourceFile> after = choose("default", inserts + "delete_delta_5_5_0").files();

    assertThat(before).allMatch(file -> file.acid().deletes().isEmpty());
    assertThat(
            IntStream.range(0, 4)
                .mapToObj(i -> before.get(i).identity().equals(after.get(i).identity())))
        .containsExactly(false, false, false, true);
    assertThat(after.get(1).acid().before())
        .extracting(AcidRows.Part::location)
        .containsExactly("s3://b/t/000000_0");
  }

  @Test
  void aStreamsBatchNamesTheWritesThatDoNotCount() {
    assertThat(choose("default", "base_1 delta_1_11").files().get(1).acid().skipped())
        .containsExactly(1L, 3L, 8L, 10L, 11L);
  }

  @ParameterizedTest
  @CsvSource({
    "default, base_12 base_12/_metadata_acid delta_9_9_0, newer than",
    "default, base_12, newer than",
    "default, delta_1_2 delta_1_2/bucket_00000_flush_length, streaming",
    "default, delta_1_1/part-a delete_delta_2_2, no bucket",
    "insert_only, delta_7_9, told apart"
  })
  void whatCannotBeToldIsRefused(String kind, String files, String cause) {
    FolderListing.Obstacle obstacle = choose(kind, files).obstacle();
    assertThat(obstacle.code()).isEqualTo(Code.TRANSACTIONAL);
    assertThat(obstacle.cause()).contains(cause);
  }
}
