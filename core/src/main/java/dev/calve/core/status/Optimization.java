package dev.calve.core.status;

import dev.calve.core.Units;
import dev.calve.core.table.HiveTable;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code optimize} does, or did. The field names are public.
 *
 * @param sortBy the new sort order, if it changes
 * @param filesWritten how many files take the rewritten ones' place: in a plan, an estimate
 * @param deleteFiles how many delete files the table loses
 * @param manifests how many small manifests are merged
 * @param bytesToAnalyze how much is read to count distinct values; 0 if the counts are current
 */
public record Optimization(
    @Nullable String sortBy,
    long filesToRewrite,
    long bytesToRewrite,
    long filesWritten,
    long deleteFiles,
    long manifests,
    long bytesToAnalyze) {

  /** The table property that says when the table was last optimized. */
  public static final String PROPERTY = "calve.optimized";

  /** The epoch if it never was. */
  public static Instant last(HiveTable entry) {
    try {
      return Instant.parse(entry.properties().getOrDefault(PROPERTY, ""));
    } catch (DateTimeParseException never) {
      return Instant.EPOCH;
    }
  }

  public boolean hasWork() {
    return !describe().isEmpty();
  }

  /** As in "rewrite 12 files (3 GiB) as 4; merge 5 manifests". */
  public String describe() {
    List<String> parts = new ArrayList<>();
    if (sortBy != null) {
      parts.add(sortBy.equals("()") ? "remove the sort order" : "sort by " + sortBy);
    }
    if (filesToRewrite > 0) {
      parts.add(
          "rewrite %s (%s) as %s"
              .formatted(
                  Units.count(filesToRewrite, "file"),
                  Units.bytes(bytesToRewrite),
                  Units.count(filesWritten, "file")));
    }
    if (deleteFiles > 0) {
      parts.add("fold in " + Units.count(deleteFiles, "delete file"));
    }
    if (manifests > 0) {
      parts.add("merge " + Units.count(manifests, "manifest"));
    }
    if (bytesToAnalyze > 0) {
      parts.add("read %s to count distinct values".formatted(Units.bytes(bytesToAnalyze)));
    }
    return String.join("; ", parts);
  }
}
