package dev.calve.engine.steps.rollback;

import dev.calve.core.job.StagedMetadata;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.FileMove;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * On S3 a file that was moved back has a new modification time, and would look like a Hive
 * writer's.
 */
final class ReturnedFiles {
  private ReturnedFiles() {}

  /**
   * A build whose inventory has these files' times as they are now: the same build, if none
   * differs.
   */
  static Build amend(
      Storage storage, MigrationRecord record, Build build, List<FileMove> returned) {
    Map<String, Long> times = new HashMap<>();
    Map<String, FileMove> before =
        returned.stream()
            .collect(Collectors.toMap(FileMove::from, file -> file, (one, same) -> one));
    for (String folder :
        before.keySet().stream()
            .map(file -> file.substring(0, file.lastIndexOf('/')))
            .distinct()
            .toList()) {
      for (StoredFile now : storage.children(folder)) {
        FileMove then = before.get(now.location());
        if (then != null
            && now.size() == then.size()
            && now.modifiedMillis() != then.modifiedMillis()) {
          times.put(now.location(), now.modifiedMillis());
        }
      }
    }
    if (times.isEmpty()) {
      return build;
    }

    String id = record.attempts().begin(build, false, 0);
    String folder = record.attempts().output(id, Map.of()).inventoryFolder();
    List<String> pages = new ArrayList<>();
    ListingDigest digest = ListingDigest.EMPTY;
    for (String page : build.staged().inventory()) {
      List<InventoryEntry> entries = new ArrayList<>();
      for (InventoryEntry entry : InventoryPages.read(storage, page)) {
        SourceFile old = entry.file();
        SourceFile file =
            new SourceFile(
                old.location(),
                old.size(),
                times.getOrDefault(old.location(), old.modifiedMillis()),
                old.folder(),
                old.partition(),
                old.layout());
        entries.add(
            new InventoryEntry(file, entry.shape(), entry.rows(), entry.target(), entry.fresh()));
        digest = digest.plus(ListingDigest.of(file));
      }
      pages.add(InventoryPages.write(storage, folder, entries));
    }
    StagedMetadata staged = build.staged();
    Build amended =
        new Build(
            id,
            build.id(),
            build.capture(),
            build.pages(),
            build.options(),
            new StagedMetadata(
                staged.metadata(),
                staged.snapshotId(),
                pages,
                digest.text(),
                staged.spareColumns(),
                staged.unmappedNames()),
            build.plan(),
            build.findings(),
            build.evidence(),
            build.change());
    record.attempts().finish(amended);
    return amended;
  }
}
