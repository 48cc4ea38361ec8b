package dev.calve.jobs.convert;

import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.jobs.Tally;
import dev.calve.jobs.Tally.Group;
import dev.calve.jobs.Trouble;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** Words what a job found about files and folders. */
final class FileFindings {
  private static final Duration RECENT = Duration.ofDays(35);
  private static final String COPY =
      "Copy the rows into a plain table with the engine that reads them, and convert that.";

  private FileFindings() {}

  static List<Finding> of(Tally tally, Options options) {
    return tally.groups().entrySet().stream()
        .map(entry -> finding(entry.getKey(), entry.getValue(), options))
        .toList();
  }

  static Finding of(Trouble trouble) {
    return Finding.blocker(
        trouble.code(),
        "The table's columns cannot be converted: " + trouble.cause().replaceAll("\\.$", "") + ".",
        remedy(trouble.code()));
  }

  static boolean mendable(Code code) {
    return new Trouble(code, "").mendable();
  }

  static Optional<Finding> recentWrites(Instant lastWrite) {
    return Optional.of(lastWrite)
        .filter(at -> at.isAfter(Instant.now().minus(RECENT)))
        .map(
            at ->
                Finding.warning(
                    Code.RECENT_WRITES,
                    "The table was written on %s, within the last 35 days. After the cut-over, a writer that knows no Iceberg fails."
                        .formatted(LocalDate.ofInstant(at, ZoneOffset.UTC)),
                    "Give its writers Iceberg's catalog first. In Spark, also set spark.sql.sources.partitionOverwriteMode=dynamic, or INSERT OVERWRITE replaces the whole Iceberg table."));
  }

  static Finding unregisteredPartitions(Group folders) {
    return Finding.blocker(
        Code.UNREGISTERED_PARTITIONS,
        "No registered partition holds a file, yet the table's folder holds %s: %s."
            .formatted(Units.bytes(folders.bytes()), folders.describe()),
        "Register the partitions with MSCK REPAIR TABLE, or accept UNREGISTERED_PARTITIONS to get an empty table.");
  }

  private static Finding finding(Code code, Group group, Options options) {
    String files = Units.count(group.count(), "file");
    String which = ": " + group.describe() + ".";
    if (mendable(code)) {
      return options.allowRewrite()
          ? Finding.info(
              code,
              "A rewrite copies %s (%s)".formatted(files, Units.bytes(group.bytes())) + which,
              "Nothing. The source files stay as they are.")
          : Finding.blocker(
              code,
              "Iceberg would misread %s, and a rewrite would copy %s"
                      .formatted(files, Units.bytes(group.bytes()))
                  + which,
              "Allow the rewrite with --allow-rewrite, or allowRewrite in the policy. The source files stay as they are.");
    }
    String partitions = Units.count(group.count(), "partition");
    return switch (code) {
      case EMPTY_PARTITIONS ->
          Finding.info(
              code,
              "No data files, or no folder, for " + partitions + which,
              "Nothing, unless data is expected there. Iceberg lists only partitions that have rows.");
      case SUBFOLDERS ->
          Finding.warning(
              code,
              "Files in subfolders are included, as Hive on Tez reads them and Spark by default does not"
                  + which,
              "Check that they belong to the table.");
      case UNREGISTERED_FOLDERS ->
          Finding.warning(
              code,
              "Data that the table's readers do not see is left out" + which,
              "If it belongs to the table, register or move it before converting.");
      case PARTITION_VALUE ->
          Finding.warning(
              code,
              "The value of %s reads as NULL, as it does in Hive".formatted(partitions) + which,
              "To keep the text, rename the partition before converting.");
      case UNDECLARED_COLUMNS ->
          Finding.warning(
              code,
              "Columns that the table does not declare stay unread in " + files + which,
              "If one was renamed in the catalog, restore its name before converting.");
      case TIMESTAMP_PRECISION ->
          Finding.warning(
              code,
              "Iceberg shows microseconds, as Spark does, and drops the further digits in "
                  + files
                  + which,
              "If nanoseconds matter, do not convert. The source files keep them.");
      case ARCHIVED_FILES ->
          Finding.blocker(
              code,
              "An archive tier holds " + files + ", which no Iceberg query could read" + which,
              "Restore them and copy them onto themselves in a readable tier, or drop their partitions.");
      case UNPORTABLE_PATH ->
          Finding.blocker(
              code,
              "Iceberg's S3 client ends a key at # or ?, and would not find " + files + which,
              "Move them to keys without these characters.");
      case NULL_STRUCTS ->
          Finding.warning(
              code,
              "In Spark, before and after converting, `s.x IS NULL` on ORC can miss rows in which all of s is null"
                  + which,
              "Write such filters as `s IS NULL OR s.x IS NULL`.");
      case TRANSACTIONAL ->
          Finding.blocker(
              code, "The table holds the files of a Hive ACID table" + which, remedy(code));
      case OTHER_TABLE_FORMAT ->
          Finding.blocker(
              code,
              "A log of another system says which of these files count" + which,
              remedy(code));
      case VERIFICATION_FAILED ->
          Finding.blocker(
              code, "The result does not match the source in " + files + which, remedy(code));
      default -> Finding.blocker(code, files + " cannot be converted" + which, remedy(code));
    };
  }

  private static String remedy(Code code) {
    return switch (code) {
      case UNREADABLE_FILE -> "Restore each file, or move it out of the table's folder.";
      case UNREADABLE_VALUE ->
          "Declare the column with the type that the files hold, or rewrite them with the engine that reads them.";
      case UNKNOWN_CALENDAR ->
          "Say which with --calendar julian (Hive 2, Spark 2) or --calendar gregorian, and allow rewriting.";
      case WRITER_ZONE ->
          "Give the writer's zone as --source-zone to keep the instants, or another zone to keep the times that Hive shows.";
      case MISSING_SERDE -> "Give its jar with --jar, or add it to spark.jars.";
      case OVERLAPPING_LOCATIONS -> "Give each partition a folder of its own.";
      case INVALID_SCHEMA -> "Correct the table's definition.";
      case VERIFICATION_FAILED ->
          "Keep using the Hive table, or roll back, and report this with the files named.";
      default -> COPY;
    };
  }
}
