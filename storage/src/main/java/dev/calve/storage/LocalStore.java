package dev.calve.storage;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.iceberg.io.SeekableInputStream;

/** Local files, without the checksum files and child processes of Hadoop's local file system. */
final class LocalStore implements Store {
  private static final Pattern PREFIX = Pattern.compile("^(?i)file:(//[^/]*)?");

  private static Path path(String location) throws IOException {
    try {
      return Path.of(PREFIX.matcher(location).replaceFirst("")).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new IOException("this locale cannot spell the name. Set LC_ALL=C.UTF-8.");
    }
  }

  @Override
  public void children(String folder, Consumer<StoredFile> visitor) throws IOException {
    Optional<StoredFile> self = stat(folder);
    if (self.isEmpty() || !self.get().folder()) {
      self.ifPresent(visitor);
      return;
    }
    for (Path entry : entries(path(folder))) {
      // By name, so that a name which the locale garbles fails here instead of being skipped.
      stat(Store.child(folder, entry.getFileName().toString())).ifPresent(visitor);
    }
  }

  private static List<Path> entries(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      stream.forEach(entries::add);
    } catch (NoSuchFileException gone) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return entries;
  }

  @Override
  public void walk(String folder, Consumer<StoredFile> visitor) throws IOException {
    walk(folder, visitor, new HashSet<>());
  }

  private void walk(String folder, Consumer<StoredFile> visitor, Set<Path> above)
      throws IOException {
    Path real;
    try {
      real = path(folder).toRealPath();
    } catch (NoSuchFileException gone) {
      return;
    }
    if (!above.add(real)) {
      throw new FileSystemLoopException(folder);
    }
    List<StoredFile> children = new ArrayList<>();
    children(folder, children::add);
    for (StoredFile child : children) {
      visitor.accept(child);
      if (child.folder()) {
        walk(child.location(), visitor, above);
      }
    }
    above.remove(real);
  }

  @Override
  public Optional<StoredFile> stat(String location) throws IOException {
    try {
      BasicFileAttributes file = Files.readAttributes(path(location), BasicFileAttributes.class);
      long size = file.isDirectory() ? 0 : file.size();
      return Optional.of(
          new StoredFile(location, file.isDirectory(), size, file.lastModifiedTime().toMillis()));
    } catch (NoSuchFileException none) {
      return Optional.empty();
    }
  }

  @Override
  public Optional<byte[]> read(String location) throws IOException {
    try {
      return Optional.of(Files.readAllBytes(path(location)));
    } catch (NoSuchFileException none) {
      return Optional.empty();
    }
  }

  @Override
  public byte[] read(String location, long offset, int length) throws IOException {
    try (RandomAccessFile file = reader(location)) {
      byte[] bytes = new byte[length];
      file.seek(offset);
      file.readFully(bytes);
      return bytes;
    }
  }

  private static RandomAccessFile reader(String location) throws IOException {
    Path path = path(location);
    // RandomAccessFile reports a denied file as a missing one.
    path.getFileSystem().provider().checkAccess(path, java.nio.file.AccessMode.READ);
    return new RandomAccessFile(path.toFile(), "r");
  }

  @Override
  public void write(String location, byte[] content) throws IOException {
    Path target = path(location);
    Path draft = draft(target, out -> out.write(content));
    try {
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public boolean writeOnce(String location, byte[] content) throws IOException {
    return writeOnce(location, out -> out.write(content));
  }

  @Override
  public void copy(Store source, StoredFile from, String to) throws IOException {
    writeOnce(to, out -> source.transfer(from, out));
  }

  private static boolean writeOnce(String location, Content content) throws IOException {
    Path target = path(location);
    Path draft = draft(target, content);
    try {
      publish(draft, target);
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** A link, unlike a rename, fails atomically if the name is taken. Some mounts have no links. */
  private static void publish(Path draft, Path target) throws IOException {
    try {
      Files.createLink(target, draft);
    } catch (FileAlreadyExistsException taken) {
      throw taken;
    } catch (FileSystemException | UnsupportedOperationException noLinks) {
      Files.move(draft, target);
    }
  }

  private static Path draft(Path target, Content content) throws IOException {
    Path draft = target.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try (FileOutputStream out = writer(draft)) {
      content.writeTo(out);
      out.getFD().sync();
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
    return draft;
  }

  private static FileOutputStream writer(Path file) throws IOException {
    LocalPermissions.createFile(file);
    return new FileOutputStream(file.toFile());
  }

  @Override
  public void createFolderLike(String folder, String model) throws IOException {
    LocalPermissions.createFolderLike(path(folder), path(model));
  }

  @Override
  public void delete(String location) throws IOException {
    delete(path(location));
  }

  /** Removes a link, never what it leads to. */
  private static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (Path entry : entries(path)) {
        delete(entry);
      }
    }
    Files.deleteIfExists(path);
  }

  @Override
  public void deleteFile(String location) throws IOException {
    Files.deleteIfExists(path(location));
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    try {
      if (Files.isDirectory(path(folder), LinkOption.NOFOLLOW_LINKS)) {
        Files.deleteIfExists(path(folder));
      }
    } catch (DirectoryNotEmptyException ignored) {
      // It stays.
    }
  }

  @Override
  public boolean rename(String from, String to) throws IOException {
    LocalPermissions.createFolder(requireNonNull(path(to).getParent()));
    try {
      Files.move(path(from), path(to), StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (AtomicMoveNotSupportedException otherDevice) {
      return false;
    }
  }

  @Override
  public boolean sameFile(StoredFile one, StoredFile other) throws IOException {
    return Files.isSameFile(path(one.location()), path(other.location()));
  }

  @Override
  public SeekableInputStream open(String location) throws IOException {
    return new LocalInput(reader(location));
  }

  @Override
  public OutputStream create(String location) throws IOException {
    return new BufferedOutputStream(writer(path(location)), 64 * 1024);
  }

  @Override
  public void close() {}
}
