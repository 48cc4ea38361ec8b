package dev.calve.core.finding;

import dev.calve.core.CalveException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Every kind of finding. Names are published and never change; docs/findings.md explains each. */
public enum Code {
  // The definition
  VIEW(Weight.FIRM),
  OPTED_OUT(Weight.FIRM),
  STORAGE_HANDLER(Weight.FIRM),
  SYMLINK_TABLE(Weight.FIRM),
  TRANSACTIONAL(Weight.FIRM),
  OTHER_TABLE_FORMAT(Weight.FIRM),
  PARTITION_PROJECTION(Weight.FIRM),
  NO_LOCATION(Weight.FIRM),
  UNSUPPORTED_TYPE(Weight.FIRM),
  INVALID_SCHEMA(Weight.FIRM),
  MISSING_SERDE(Weight.FIRM),
  UNSAFE_ROOT(Weight.FIRM),
  BUCKETING_DROPPED(Weight.FIRM),
  STATISTICS_DROPPED(Weight.FIRM),
  BECOMES_EXTERNAL(Weight.FIRM),
  CHAR_AS_STRING(Weight.FIRM),
  TIMESTAMP_NTZ(Weight.FIRM),
  UNKNOWN_SETTING(Weight.RISK),
  ENGINES_DISAGREE(Weight.RISK),
  RESERVED_COLUMN(Weight.FIRM),
  DEFAULTS_DROPPED(Weight.FIRM),
  UNION_AS_STRUCT(Weight.FIRM),
  ACID_RENAME(Weight.RISK),
  PROJECTION_ENDS(Weight.FIRM),

  // Partitions and folders
  UNREGISTERED_PARTITIONS(Weight.RISK),
  UNREGISTERED_FOLDERS(Weight.FIRM),
  EMPTY_PARTITIONS(Weight.FIRM),
  PARTITION_VALUE(Weight.FIRM),
  SUBFOLDERS(Weight.FIRM),
  OVERLAPPING_LOCATIONS(Weight.FIRM),
  WILDCARD_LOCATION(Weight.FIRM),
  OTHER_FILES_READ(Weight.FIRM),
  RECENT_WRITES(Weight.FIRM),

  // Files that Iceberg would misread, which a rewrite mends
  FILE_FORMAT(Weight.FIRM),
  FIELD_IDS(Weight.FIRM),
  COLUMN_MAPPING(Weight.FIRM),
  COLUMN_TYPE(Weight.FIRM),
  DECIMAL_SCALE(Weight.FIRM),
  NESTED_LAYOUT(Weight.FIRM),
  TIMESTAMP_UNIT(Weight.FIRM),
  TIMESTAMP_ZONE(Weight.FIRM),
  LEGACY_CALENDAR(Weight.FIRM),
  CHAR_PADDING(Weight.FIRM),
  SHARED_LOCATION(Weight.FIRM),
  COLUMN_DEFAULT(Weight.FIRM),
  WRONG_STATISTICS(Weight.FIRM),
  ACID_FILES(Weight.FIRM),
  LINKED_FILES(Weight.FIRM),
  READS_DIFFERENTLY(Weight.FIRM),

  // Files that cannot be read, or not in one way only
  UNREADABLE_FILE(Weight.FIRM),
  UNREADABLE_VALUE(Weight.FIRM),
  UNKNOWN_CODEC(Weight.FIRM),
  AMBIGUOUS_COLUMN(Weight.FIRM),
  UNKNOWN_CALENDAR(Weight.FIRM),
  WRITER_ZONE(Weight.FIRM),
  TIMESTAMP_PRECISION(Weight.FIRM),
  NULL_STRUCTS(Weight.FIRM),
  UNDECLARED_COLUMNS(Weight.FIRM),
  VERIFICATION_FAILED(Weight.FIRM),
  // Results that look wrong, though the engine shows the same
  NO_ROWS(Weight.FIRM),
  NULL_COLUMNS(Weight.FIRM),
  ONLY_NULLS(Weight.RISK),
  RENAMED_COLUMN(Weight.FIRM),
  GARBLED_TEXT(Weight.FIRM),

  // The catalog and the storage
  ARCHIVED_FILES(Weight.FIRM),
  UNPORTABLE_PATH(Weight.FIRM),
  LIFECYCLE_RULE(Weight.RISK),
  LIFECYCLE_UNKNOWN(Weight.FIRM),
  RESOURCE_LINK(Weight.FIRM),
  FEDERATED_TABLE(Weight.FIRM),
  GOVERNED_TABLE(Weight.FIRM),
  CRAWLER(Weight.RISK),
  PARTITION_INDEXES(Weight.FIRM),
  ACCESS_GRANTS(Weight.RISK),
  HIVE_ENGINE_READERS(Weight.FIRM),
  TRINO_TIMESTAMPS(Weight.FIRM),
  NOT_PARQUET(Weight.FIRM),
  GLUE_NAME(Weight.FIRM),
  TABLE_OPTIMIZER(Weight.RISK),

  // Evolution
  INVALID_CHANGE(Weight.FIRM),
  NOT_ICEBERG(Weight.FIRM),
  CHANGE_NEEDS_REWRITE(Weight.FIRM),
  PARTITION_OVERWRITES(Weight.RISK),
  KEY_LEAVES_SPEC(Weight.FIRM),

  // The cut-over and after it
  WRITER_ACTIVE(Weight.FIRM),
  WRITE_IN_PROGRESS(Weight.RISK),
  RECORD_IN_USE(Weight.FIRM),
  NAME_TAKEN(Weight.FIRM),
  NO_SNAPSHOT(Weight.FIRM),
  SNAPSHOT_WRITTEN(Weight.RISK),
  NOT_CONVERTED(Weight.FIRM),
  LATE_FILES(Weight.FIRM),
  MISSING_FILES(Weight.FIRM),
  LATE_OVERWRITE(Weight.FIRM),
  FENCE_REMOVED(Weight.FIRM),
  GC_ENABLED(Weight.FIRM),
  MOST_DATA_REMOVED(Weight.RISK),
  PARTITION_DOUBLED(Weight.RISK),
  METADATA_LOST(Weight.FIRM),
  REVERTED_TO_HIVE(Weight.RISK),
  ENTRY_DROPPED(Weight.FIRM),
  RENAMED(Weight.FIRM),
  CANNOT_ROLL_BACK(Weight.FIRM),
  UNMERGED_BRANCH(Weight.RISK),
  ROLLBACK_UNFINISHED(Weight.FIRM),
  ROLLBACK_UNSETTLED(Weight.FIRM),
  WRITES_DISCARDED(Weight.FIRM),
  NOT_FINALIZED(Weight.FIRM),
  FILES_SHARED(Weight.FIRM),
  CANNOT_VERIFY(Weight.FIRM),
  FILES_IGNORED(Weight.FIRM),
  FEED_OVERWRITTEN(Weight.RISK),
  SOURCE_DELETED(Weight.FIRM),

  // A REST catalog as the destination
  CANNOT_MOVE(Weight.FIRM),
  VENDED_CREDENTIALS(Weight.RISK),
  MOVED(Weight.FIRM),
  MOVE_UNFINISHED(Weight.FIRM),
  TARGET_LOST(Weight.RISK),

  // Views and mirrors
  VIEWS_MENDED(Weight.FIRM),
  VIEW_BROKEN(Weight.FIRM),
  VIEWS_UNKNOWN(Weight.FIRM),
  CANNOT_MIRROR(Weight.FIRM),
  MIRROR_STOPPED(Weight.FIRM),

  // The run
  FAILED(Weight.FIRM);

  /** Whether {@code --accept} may waive a blocker with this code. */
  private enum Weight {
    /** A risk that the table's owner can weigh. */
    RISK,
    /** Wrong data, or nothing that could go ahead. */
    FIRM
  }

  private final Weight weight;

  Code(Weight weight) {
    this.weight = weight;
  }

  public boolean acceptable() {
    return weight == Weight.RISK;
  }

  /** Reads the code of a risk that a user accepts, in any letter case. */
  public static Code parseAccepted(String text) {
    String name = text.strip().toUpperCase(Locale.ROOT).replace('-', '_');
    List<Code> risks = Arrays.stream(values()).filter(Code::acceptable).toList();
    for (Code code : risks) {
      if (code.name().equals(name)) {
        return code;
      }
    }
    boolean known = Arrays.stream(values()).anyMatch(code -> code.name().equals(name));
    throw CalveException.usage(
        "'%s' %s. These can be accepted: %s."
            .formatted(
                text,
                known ? "cannot be accepted" : "is not a finding's code",
                risks.stream().map(Code::name).collect(Collectors.joining(", "))));
  }
}
