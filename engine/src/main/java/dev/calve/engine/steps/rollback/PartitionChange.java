package dev.calve.engine.steps.rollback;

import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a rollback does to the files of one Hive partition. */
final class PartitionChange {
  final List<SourceFile> superseded = new ArrayList<>();
  final List<StoredFile> written = new ArrayList<>();

  /** Its usual folder below the table's, as in "/dt=1". Known once a file is written. */
  String path = "";

  /** The folder that it gets unless it has one. Known with the path. */
  String usualFolder = "";

  /** Whether no source file stays, since new files could not lie beside them. */
  boolean whole;

  /** Whether it is listed even without rows, as after a TRUNCATE. */
  boolean staysEmpty;

  /** Whether {@link FolderChecks} has looked at its folder. */
  boolean checked;

  /** Why it cannot use its own folder, if it cannot. */
  @Nullable String obstacle;

  /**
   * Its registered folder, or else its usual one. Empty if it has neither a registration nor rows.
   */
  String ownFolder(@Nullable Partition registered) {
    if (registered != null && !registered.location().isEmpty()) {
      return Locations.trimmed(registered.location());
    }
    return usualFolder;
  }
}
