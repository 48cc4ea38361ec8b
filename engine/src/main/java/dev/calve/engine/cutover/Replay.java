package dev.calve.engine.cutover;

import dev.calve.core.finding.Code;
import dev.calve.core.job.Mirror;
import dev.calve.engine.Blocked;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Marks;
import dev.calve.storage.Storage;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * Repeats the difference between two builds on a table that Iceberg's writers may be changing too.
 */
public record Replay(Storage storage, TableOperations live, Build base, Build next) {
  private static final int TRIES = 20;

  public static TableMetadata mirror(Storage storage, Build build) {
    return TableMetadataParser.read(storage.io(), build.mirror().metadata());
  }

  static boolean sameMapping(TableMetadata one, TableMetadata other) {
    return one.schema().sameSchema(other.schema())
        && Objects.equals(
            one.properties().get(TableProperties.DEFAULT_NAME_MAPPING),
            other.properties().get(TableProperties.DEFAULT_NAME_MAPPING));
  }

  /**
   * Commits files and the build's mark together, so that no file is taken in twice. Throws {@link
   * CommitFailedException} if another coordinator was first.
   *
   * @param overwrites whether each removed file must still be in the table, lest its rows count
   *     twice
   */
  public void commit(boolean overwrites) {
    TableMetadata before = mirror(storage, base);
    TableMetadata after = mirror(storage, next);
    SnapshotChanges changes =
        SnapshotChanges.builderFor(new BaseTable(new Detached(live, after), "mirror"))
            .snapshot(after.currentSnapshot())
            .build();
    for (int tries = 1; ; tries++) {
      TableMetadata current = live.refresh();
      if (!base.id().equals(current.properties().get(Marks.BUILD))
          || !(sameMapping(before, after) || sameMapping(before, current))) {
        throw new CommitFailedException("The table was synced or evolved by someone else.");
      }
      Detached draft = new Detached(live, current);
      BaseTable table = new BaseTable(draft, "draft");
      if (overwrites) {
        requireLive(table, changes.removedDataFiles());
      }
      OverwriteFiles overwrite = table.newOverwrite().set(Mirror.SUMMARY_MARK, "true");
      changes.removedDataFiles().forEach(overwrite::deleteFile);
      changes.addedDataFiles().forEach(overwrite::addFile);
      overwrite.commit();
      UpdateProperties properties = table.updateProperties().set(Marks.BUILD, next.id());
      if (!sameMapping(before, after)) {
        properties.set(
            TableProperties.DEFAULT_NAME_MAPPING,
            after.property(TableProperties.DEFAULT_NAME_MAPPING, "[]"));
      }
      properties.commit();
      try {
        live.commit(current, draft.current());
        return;
      } catch (CommitFailedException overtaken) {
        if (tries == TRIES) {
          throw overtaken;
        }
      }
    }
  }

  private static void requireLive(BaseTable table, Iterable<DataFile> removed) {
    Set<String> gone = new TreeSet<>();
    removed.forEach(file -> gone.add(file.location()));
    if (!gone.isEmpty()) {
      Detached.eachFile(table, task -> gone.remove(task.file().location()));
    }
    if (!gone.isEmpty()) {
      throw Blocked.by(
          Code.LATE_OVERWRITE,
          "A Hive writer replaced or removed %s, whose rows Iceberg has since moved or deleted. Following it could double rows."
              .formatted(gone.iterator().next()),
          "Move the new files away, run sync --drop-missing, and load them through Iceberg.");
    }
  }
}
