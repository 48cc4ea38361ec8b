package dev.calve.engine.memory;

import dev.calve.catalog.memory.Writes;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Finding;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.iceberg.io.FileIO;

/**
 * One client's access to a {@link FileTree}.
 *
 * @param listings is told of each folder before it is listed
 */
public record InMemoryStorage(FileTree files, Writes writes, Consumer<String> listings)
    implements Storage {
  InMemoryStorage(FileTree files) {
    this(files, Writes.DIRECT, folder -> {});
  }

  @Override
  public List<StoredFile> children(String folder) {
    listings.accept(folder);
    return files.children(folder);
  }

  @Override
  public void walk(String folder, Consumer<StoredFile> visitor) {
    listings.accept(folder);
    files.walk(folder).forEach(visitor);
  }

  @Override
  public Map<String, List<StoredFile>> walkTogether(String root, List<String> folders) {
    return Map.of();
  }

  @Override
  public Optional<StoredFile> stat(String location) {
    return files.stat(location);
  }

  @Override
  public Optional<byte[]> read(String location) {
    return files.read(location);
  }

  @Override
  public byte[] read(String location, long offset, int length) {
    return Arrays.copyOfRange(require(location), (int) offset, (int) offset + length);
  }

  @Override
  public void write(String location, byte[] content) {
    writes.make("write " + location, () -> files.write(location, content));
  }

  @Override
  public boolean writeOnce(String location, byte[] content) {
    return attempt("write " + location, () -> create(location, content));
  }

  @Override
  public void createFolderLike(String folder, String model) {
    if (files.renames() && files.stat(folder).isEmpty()) {
      writes.make("create " + folder, () -> files.createFolder(folder));
    }
  }

  @Override
  public void delete(String location) {
    writes.make("delete " + location, () -> files.delete(location));
  }

  @Override
  public void copy(String from, String to) {
    writes.make(
        "copy %s to %s".formatted(from, to),
        () -> {
          if (files.stat(to).isEmpty()) {
            files.write(to, require(from));
          }
        });
  }

  @Override
  public boolean move(String from, String to) {
    boolean found =
        attempt(
            (files.renames() ? "move %s to %s" : "copy %s to %s").formatted(from, to),
            () -> {
              Optional<byte[]> content = files.read(from);
              content.ifPresent(present -> arrive(from, to, present));
              return content.isPresent();
            });
    if (found && !files.renames()) {
      delete(from);
    }
    return found;
  }

  private void arrive(String from, String to, byte[] content) {
    Optional<byte[]> taken = files.read(to);
    if (taken.isPresent() && taken.get().length != content.length) {
      throw CalveException.failed("Cannot move %s: %s exists.".formatted(from, to));
    }
    if (!files.renames()) {
      create(to, content);
    } else if (taken.isPresent()) {
      files.delete(from);
    } else {
      files.rename(from, to);
    }
  }

  @Override
  public void deleteIfEmpty(String folder) {
    if (files.renames()) {
      writes.make(
          "delete if empty " + folder,
          () -> {
            if (files.walk(folder).isEmpty()) {
              files.delete(folder);
            }
          });
    }
  }

  @Override
  public List<Finding> findings(String source, String destination) {
    return List.of();
  }

  @Override
  public FileIO io() {
    return new InMemoryIO(this);
  }

  @Override
  public void close() {}

  private boolean create(String location, byte[] content) {
    boolean free = files.stat(location).isEmpty();
    if (free) {
      files.write(location, content);
    }
    return free;
  }

  private boolean attempt(String what, BooleanSupplier write) {
    AtomicBoolean made = new AtomicBoolean();
    writes.make(what, () -> made.set(write.getAsBoolean()));
    return made.get();
  }

  byte[] require(String location) {
    return files
        .read(location)
        .orElseThrow(
            () ->
                CalveException.failed(
                    "Cannot read %s: there is no such file.".formatted(location)));
  }
}
