package dev.calve.jobs.runtime;

import dev.calve.core.Json;
import dev.calve.storage.StoredFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Shows calve's storage, read-only, to Spark's and Hive's readers. A table of Parquet files thus
 * needs no S3A, which takes seconds to start and finds its credentials in ways of its own.
 */
public final class StorageFileSystem extends FileSystem {
  private static final String ENVIRONMENT = "fs.calve.environment";
  private static final long BLOCK_SIZE = 128L << 20;

  private URI root = URI.create("file:///");
  private WorkerEnvironment environment = new WorkerEnvironment(Map.of());

  /** A configuration of its own, in which this class serves the location's scheme. */
  public static Configuration configuration(WorkerEnvironment environment, String location) {
    Configuration conf = new Configuration(environment.hadoop());
    String scheme = Objects.requireNonNullElse(new Path(location).toUri().getScheme(), "file");
    conf.setClassLoader(Thread.currentThread().getContextClassLoader());
    conf.setClass("fs." + scheme + ".impl", StorageFileSystem.class, FileSystem.class);
    conf.setBoolean("fs." + scheme + ".impl.disable.cache", true);
    conf.set(ENVIRONMENT, Json.text(environment));
    // With Kerberos, an input format lists nothing until it knows who would renew its tokens.
    conf.setIfUnset("yarn.resourcemanager.principal", "none");
    return conf;
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    root = name.resolve("/");
    environment = Json.read(conf.getRaw(ENVIRONMENT), WorkerEnvironment.class);
  }

  @Override
  public URI getUri() {
    return root;
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return environment
        .storage()
        .stat(location(path))
        .map(file -> status(path, file))
        // On S3 a folder exists only through what it holds.
        .or(
            () ->
                environment.storage().children(location(path)).stream()
                    .findAny()
                    .map(any -> new FileStatus(0, true, 1, BLOCK_SIZE, 0, makeQualified(path))))
        .orElseThrow(() -> new FileNotFoundException(path.toString()));
  }

  @Override
  public FileStatus[] listStatus(Path folder) {
    return environment.storage().children(location(folder)).stream()
        .map(child -> status(new Path(child.location()), child))
        .toArray(FileStatus[]::new);
  }

  private FileStatus status(Path path, StoredFile file) {
    return new FileStatus(
        file.size(), file.folder(), 1, BLOCK_SIZE, file.modifiedMillis(), makeQualified(path));
  }

  private String location(Path path) {
    return makeQualified(path).toString();
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) {
    return new FSDataInputStream(
        new Input(environment.storage().io().newInputFile(location(path)).newStream()));
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(root);
  }

  @Override
  public void setWorkingDirectory(Path folder) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean rename(Path from, Path to) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean delete(Path path, boolean recursive) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) {
    throw new UnsupportedOperationException();
  }

  private static final class Input extends FSInputStream {
    private final SeekableInputStream in;

    Input(SeekableInputStream in) {
      this.in = in;
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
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
  }
}
