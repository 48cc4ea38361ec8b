package dev.calve.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.iceberg.io.SeekableInputStream;

/** HDFS, and any other scheme whose Hadoop file system is on the class path. */
final class HadoopStore implements Store {
  /** Hadoop's own defaults wait a quarter of an hour for a name node that is not there. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "ipc.client.connect.max.retries", "3",
          "ipc.client.connect.max.retries.on.timeouts", "2",
          "ipc.client.connect.timeout", "10000",
          // And 400 ms before they ask again whether a small file is complete.
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "25",
          "dfs.client.block.write.locateFollowingBlock.retries", "10");

  private final Configuration conf;
  private final Map<String, FileSystem> systems = new HashMap<>();

  HadoopStore(StorageSettings settings) {
    HadoopUser.logIn(settings);
    if (Kerberos.configured(settings)) {
      Kerberos.logIn(settings);
    }
    conf = new Configuration();
    DEFAULTS.forEach(conf::set);
    S3aSettings.complete(settings).forEach(conf::set);
  }

  private synchronized FileSystem system(Path path) throws IOException {
    URI uri = path.toUri();
    String key = uri.getScheme() + "://" + uri.getAuthority();
    FileSystem system = systems.get(key);
    if (system == null) {
      try {
        system = FileSystem.newInstance(uri, conf);
      } catch (RuntimeException e) {
        throw new IOException(e);
      }
      systems.put(key, system);
    }
    return system;
  }

  @Override
  public void children(String folder, Consumer<StoredFile> visitor) throws IOException {
    Path path = new Path(folder);
    Path self = system(path).makeQualified(path);
    try {
      RemoteIterator<FileStatus> entries = system(path).listStatusIterator(path);
      while (entries.hasNext()) {
        FileStatus entry = entries.next();
        boolean same = entry.getPath().toUri().getPath().equals(self.toUri().getPath());
        visitor.accept(file(same ? folder : Store.child(folder, entry.getPath().getName()), entry));
      }
    } catch (FileNotFoundException ignored) {
      // No folder, no files.
    }
  }

  @Override
  public void walk(String folder, Consumer<StoredFile> visitor) throws IOException {
    Deque<String> folders = new ArrayDeque<>(List.of(folder));
    while (!folders.isEmpty()) {
      children(
          folders.pop(),
          child -> {
            visitor.accept(child);
            if (child.folder()) {
              folders.push(child.location());
            }
          });
    }
  }

  private static StoredFile file(String location, FileStatus status) {
    return new StoredFile(
        location, status.isDirectory(), status.getLen(), status.getModificationTime());
  }

  @Override
  public Optional<StoredFile> stat(String location) throws IOException {
    Path path = new Path(location);
    try {
      return Optional.of(file(location, system(path).getFileStatus(path)));
    } catch (FileNotFoundException none) {
      return Optional.empty();
    }
  }

  @Override
  public Optional<byte[]> read(String location) throws IOException {
    try (InputStream in = stream(location)) {
      return Optional.of(in.readAllBytes());
    } catch (FileNotFoundException none) {
      return Optional.empty();
    }
  }

  @Override
  public byte[] read(String location, long offset, int length) throws IOException {
    try (FSDataInputStream in = stream(location)) {
      byte[] bytes = new byte[length];
      in.readFully(offset, bytes);
      return bytes;
    }
  }

  private FSDataInputStream stream(String location) throws IOException {
    Path path = new Path(location);
    return system(path).open(path);
  }

  @Override
  public void write(String location, byte[] content) throws IOException {
    Path target = new Path(location);
    FileSystem system = system(target);
    Path draft = draft(target, out -> out.write(content));
    if (system instanceof DistributedFileSystem hdfs) {
      hdfs.rename(draft, target, Options.Rename.OVERWRITE);
    } else if (!system.rename(draft, target)) {
      FileContext.getFileContext(system.getUri(), conf)
          .rename(draft, target, Options.Rename.OVERWRITE);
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

  private boolean writeOnce(String location, Content content) throws IOException {
    Path target = new Path(location);
    FileSystem system = system(target);
    if (system.exists(target)) {
      return false;
    }
    Path draft = draft(target, content);
    if (system.rename(draft, target)) {
      return true;
    }
    system.delete(draft, false);
    if (!system.exists(target)) {
      throw new IOException("the file system refused the rename.");
    }
    return false;
  }

  private Path draft(Path target, Content content) throws IOException {
    Path draft = new Path(target.getParent(), "." + UUID.randomUUID() + ".tmp");
    try (OutputStream out = new HadoopPermissions(system(target)).createFile(draft)) {
      content.writeTo(out);
    } catch (IOException | RuntimeException e) {
      system(target).delete(draft, false);
      throw e;
    }
    return draft;
  }

  @Override
  public void createFolderLike(String folder, String model) throws IOException {
    Path path = new Path(folder);
    Path source = new Path(model);
    new HadoopPermissions(system(path)).createFolderLike(path, system(source), source);
  }

  @Override
  public void delete(String location) throws IOException {
    delete(new Path(location), true);
  }

  @Override
  public void deleteFile(String location) throws IOException {
    delete(new Path(location), false);
  }

  private void delete(Path path, boolean recursive) throws IOException {
    if (!system(path).delete(path, recursive) && system(path).exists(path)) {
      throw new IOException("the file system refused.");
    }
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    try {
      if (stat(folder).filter(StoredFile::folder).isPresent()) {
        deleteFile(folder);
      }
    } catch (PathIsNotEmptyDirectoryException ignored) {
      // It stays.
    }
  }

  @Override
  public boolean rename(String from, String to) throws IOException {
    Path source = new Path(from);
    Path target = new Path(to);
    FileSystem system = system(target);
    if (!system.getUri().equals(system(source).getUri())) {
      return false;
    }
    new HadoopPermissions(system).createFolder(target.getParent());
    try {
      return system.rename(source, target);
    } catch (IOException otherEncryptionZoneOrMount) {
      // Any other cause fails the copy too.
      return false;
    }
  }

  /** A name node has several addresses, so they are left out of the comparison. */
  @Override
  public boolean sameFile(StoredFile one, StoredFile other) {
    return one.modifiedMillis() == other.modifiedMillis()
        && Path.getPathWithoutSchemeAndAuthority(new Path(one.location()))
            .equals(Path.getPathWithoutSchemeAndAuthority(new Path(other.location())));
  }

  @Override
  public SeekableInputStream open(String location) throws IOException {
    FSDataInputStream in = stream(location);
    return new SeekableInputStream() {
      @Override
      public long getPos() throws IOException {
        return in.getPos();
      }

      @Override
      public void seek(long position) throws IOException {
        in.seek(position);
      }

      @Override
      public int read() throws IOException {
        return in.read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return in.read(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  @Override
  public OutputStream create(String location) throws IOException {
    Path path = new Path(location);
    return new HadoopPermissions(system(path)).createFile(path);
  }

  @Override
  public synchronized void close() throws IOException {
    for (FileSystem system : systems.values()) {
      system.close();
    }
    systems.clear();
  }
}
