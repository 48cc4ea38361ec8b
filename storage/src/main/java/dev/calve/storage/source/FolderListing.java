package dev.calve.storage.source;

import dev.calve.core.finding.Code;
import dev.calve.storage.StoredFile;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a partition's folder holds.
 *
 * @param files those that the table's readers read
 * @param archived the locations of those among them that cannot be read until they are restored
 * @param unread data files in subfolders that Spark does not enter
 * @param obstacle why these may not be the files that the readers read
 * @param staging a writer's staging folder, the one last written to
 */
public record FolderListing(
    List<SourceFile> files,
    Set<String> archived,
    List<String> unread,
    @Nullable Obstacle obstacle,
    @Nullable StoredFile staging)
    implements Serializable {

  /** Something in a folder that blocks its table. The cause is a clause, or empty. */
  public record Obstacle(Code code, String location, String cause) implements Serializable {}

  static FolderListing blocked(Code code, String location, String cause) {
    return new FolderListing(
        List.of(), Set.of(), List.of(), new Obstacle(code, location, cause), null);
  }

  private static final Pattern STAGING =
      Pattern.compile(
          "_temporary|\\.spark-staging-.*|\\.hive-staging.*|_tmp\\..*|_impala_insert_staging");
  private static final Pattern FOREIGN =
      Pattern.compile(
          "_delta_log|\\.hoodie|_spark_metadata|(delete_)?delta_\\d+_\\d+(_v?\\d+)*|base_-?\\d{7,}(_v\\d+)?");

  /** The names between a folder and something in it, the last included. */
  public static List<String> below(String folder, String location) {
    return Arrays.stream(location.substring(folder.length()).split("/", -1))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Whether a folder of this name belongs to Hive ACID, Delta Lake, Hudi or a Spark stream. */
  public static boolean isForeign(String name) {
    return FOREIGN.matcher(name).matches();
  }

  public static boolean isStaging(String name) {
    return STAGING.matcher(name).matches();
  }

  /** Whether readers would read this, given its path below the folder that they list. */
  public static boolean isData(StoredFile entry, List<String> path) {
    return !entry.folder() && entry.size() > 0 && path.stream().noneMatch(FolderListing::isHidden);
  }

  public static boolean isHidden(String name) {
    return name.startsWith(".")
        || (name.startsWith("_") && !name.contains("="))
        || name.endsWith("._COPYING_")
        || name.endsWith("_$folder$");
  }
}
