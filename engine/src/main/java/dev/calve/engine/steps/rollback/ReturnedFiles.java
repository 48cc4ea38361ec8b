package dev.calve.engine.steps.rollback;

import dev.calve.engine.record.Build;
import dev.calve.engine.record.FileMove;
import dev.calve.engine.record.InventoryWriter;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.SourceFile;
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
    InventoryWriter inventory =
        new InventoryWriter(storage, record.attempts().output(id, Map.of()).inventoryFolder());
    build.eachSourceFile(
        storage,
        entry -> {
          SourceFile old = entry.file();
          SourceFile file =
              old.modifiedAt(times.getOrDefault(old.location(), old.modifiedMillis()));
          inventory.add(
              new InventoryEntry(file, entry.shape(), entry.rows(), entry.target(), entry.fresh()));
        });
    Build amended = build.with(id, build.capture(), inventory.replacing(build.staged()));
    record.attempts().finish(amended);
    return amended;
  }
}
