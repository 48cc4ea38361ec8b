package dev.calve.engine.record;

import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.SourceFile;

/** A file as it was listed, and where it is to go. */
public record FileMove(String from, long size, long modifiedMillis, String to) {
  public static FileMove of(StoredFile file, String to) {
    return new FileMove(file.location(), file.size(), file.modifiedMillis(), to);
  }

  public static FileMove of(SourceFile file, String to) {
    return new FileMove(file.location(), file.size(), file.modifiedMillis(), to);
  }

  /** Whether it is still there to be moved. A writer may have put another file under its name. */
  public boolean waiting(Storage storage) {
    return storage.stat(from).filter(now -> now.is(size, modifiedMillis)).isPresent();
  }
}
