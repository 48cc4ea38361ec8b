package dev.calve.jobs.convert;

import dev.calve.core.Units;
import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.problem.ProblemCounts.Group;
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

  static List<Finding> of(ProblemCounts counts, Options options) {
    return counts.groups().entrySet().stream()
        .map(entry -> finding(entry.getKey(), entry.getValue(), options))
        .toList();
  }

  static Finding of(FileProblem problem) {
    return Finding.blocker(
        problem.code(),
        "The table's columns cannot be converted: " + problem.cause().replaceAll("\\.$", "") + ".",
        remedy(problem.code()));
  }

  static boolean fixedByRewrite(Code code) {
    return new FileProblem(code, "").fixedByRewrite();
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
                    "Give its writers Iceberg's catalog first. In Spark, use the lines of calve spark-defaults, or INSERT OVERWRITE replaces the whole Iceberg table."));
  }

  static Finding unregisteredPartitions(Group folders) {
    return Finding.blocker(
        Code.UNREGISTERED_PARTITIONS,
        "The table's readers find no file, yet its folder holds data: %s."
            .formatted(folders.describe()),
        "Register the partitions with MSCK REPAIR TABLE, or give a Spark table without any the option recursiveFileLookup. Or accept UNREGISTERED_PARTITIONS to get an empty table.");
  }

  private static Finding finding(Code code, Group group, Options options) {
    String files = Units.count(group.count(), "file");
    String which = ": " + group.describe() + ".";
    if (fixedByRewrite(code)) {
      return options.allowRewrite()
          ? Finding.info(
              code,
              "A rewrite copies %s (%s)".formatted(files, Units.bytes(group.bytes())) + which,
              "Nothing. The source files stay as they are.")
          : Finding.blocker(
              code,
              (code == Code.ACID_FILES || code == Code.LINKED_FILES
                      ? "Iceberg cannot reference"
                      : "Iceberg would misread")
                  + " %s, and a rewrite would copy %s".formatted(files, Units.bytes(group.bytes()))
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
              "If one is needed, add it to the table before converting.");
      case UNKNOWN_SETTING ->
          DefinitionChecks.unknownSettings("Partitions have " + group.describe());
      case WILDCARD_LOCATION -> DefinitionChecks.wildcardLocation(group.describe());
      case ENGINES_DISAGREE ->
          Finding.blocker(
              code,
              "Engines read this table differently" + which,
              "Make the definition say which is meant: for ORC, set the SerDe parameter orc.column.index.access. Or accept ENGINES_DISAGREE, to read it as Hive 2 does, but for JSON that it garbles.");
      case OTHER_FILES_READ ->
          Finding.blocker(
              code,
              "The table's engine and calve choose different files" + which,
              "Move away the files that are no data, and give the others plain names. "
                  + COPY.replace("Copy", "Or copy"));
      case NO_ROWS ->
          Finding.warning(
              code,
              "The table's reader finds no row in " + files + which,
              "If rows are expected there, correct the table's format and options before converting.");
      case NULL_COLUMNS ->
          Finding.warning(
              code,
              "Some columns are NULL in every row, as the table's reader shows them" + which,
              "If values are expected there, correct the table's delimiters, names and types before converting.");
      case ONLY_NULLS ->
          Finding.blocker(
              code,
              "Every value of every row reads as NULL, so the definition probably does not fit the files"
                  + which,
              "Correct the table's format, delimiters or column names. Accept ONLY_NULLS if that is really its content.");
      case RENAMED_COLUMN ->
          Finding.warning(
              code,
              "A column may have been renamed in the catalog alone, and reads as NULL in "
                  + files
                  + which,
              "If so, restore its name before converting, and rename it with calve evolve afterwards.");
      case GARBLED_TEXT ->
          Finding.warning(
              code,
              "Text that is not UTF-8, or holds replacement characters, is kept as it reads today in "
                  + files
                  + which,
              "If the files have another encoding, declare it before converting: serialization.encoding in Hive, encoding in Spark.");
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
              code,
              "calve cannot tell which rows of these Hive ACID files count" + which,
              remedy(code));
      case MISSING_FILES ->
          Finding.blocker(
              code,
              "A symlink manifest lists what is not there, so queries fail" + which,
              "Restore the files, or take their lines out of the manifest.");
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
      case TRANSACTIONAL ->
          "Stop any streaming writer, run a major compaction, and ask again. "
              + COPY.replace("Copy", "Otherwise copy");
      case OTHER_TABLE_FORMAT -> DefinitionChecks.OTHER_TOOLS;
      case SYMLINK_TABLE -> "Keep only manifests in the table's folders.";
      case UNREADABLE_FILE -> "Restore each file, or move it out of the table's folder.";
      case UNREADABLE_VALUE ->
          "Declare the column with the type that the files hold, or rewrite them with the engine that reads them.";
      case UNKNOWN_CALENDAR ->
          "Say which with --calendar julian (Hive 2, Spark 2) or --calendar gregorian, and allow rewriting.";
      case WRITER_ZONE ->
          "Give the writer's zone as --source-zone to keep the instants, or another zone to keep the times that Hive shows.";
      case UNKNOWN_CODEC ->
          "Give each file its codec's extension, or move it out of the table's folder. Add any other codec with --jar and io.compression.codecs.";
      case MISSING_SERDE -> "Give its jar with --jar, or add it to spark.jars.";
      case OVERLAPPING_LOCATIONS -> "Give each partition a folder of its own.";
      case INVALID_SCHEMA -> "Correct the table's definition.";
      case VERIFICATION_FAILED ->
          "Keep using the Hive table, or roll back, and report this with the files named.";
      default -> COPY;
    };
  }
}
