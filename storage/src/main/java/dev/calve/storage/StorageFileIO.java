package dev.calve.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * {@link Storage} as Iceberg's FileIO. A copy sent to an executor shares one storage in that JVM.
 */
final class StorageFileIO implements FileIO {
  private static final long serialVersionUID = 1L;
  private static final Map<StorageSettings, RoutingStorage> REOPENED = new ConcurrentHashMap<>();

  private final StorageSettings settings;
  private final transient @Nullable RoutingStorage original;

  StorageFileIO(StorageSettings settings, RoutingStorage original) {
    this.settings = settings;
    this.original = original;
  }

  private RoutingStorage storage() {
    return original != null ? original : REOPENED.computeIfAbsent(settings, RoutingStorage::new);
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Input(storage(), location, -1);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new Input(storage(), location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(storage(), location);
  }

  @Override
  public void deleteFile(String location) {
    if (storage().stat(location).filter(file -> !file.folder()).isPresent()) {
      storage().delete(location);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private static final class Input implements InputFile {
    private final RoutingStorage storage;
    private final String location;
    private long length;

    Input(RoutingStorage storage, String location, long length) {
      this.storage = storage;
      this.location = location;
      this.length = length;
    }

    @Override
    public long getLength() {
      if (length <= 0) {
        length = storage.stat(location).orElseThrow(this::missing).size();
      }
      return length;
    }

    @Override
    public SeekableInputStream newStream() {
      return storage.call(
          "read",
          location,
          store -> {
            try {
              return store.open(location, length);
            } catch (FileNotFoundException | NoSuchFileException e) {
              throw missing();
            }
          });
    }

    private NotFoundException missing() {
      return new NotFoundException("Cannot read %s: there is no such file.", location);
    }

    @Override
    public String location() {
      return location;
    }

    @Override
    public boolean exists() {
      return storage.stat(location).isPresent();
    }

    @Override
    public String toString() {
      return location;
    }
  }

  private record Output(RoutingStorage storage, String location) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      if (storage.stat(location).isPresent()) {
        throw new AlreadyExistsException("Cannot write %s: it exists already.", location);
      }
      return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return new Counting(storage.call("write", location, store -> store.create(location)));
    }

    @Override
    public InputFile toInputFile() {
      return new Input(storage, location, -1);
    }

    @Override
    public String toString() {
      return location;
    }
  }

  private static final class Counting extends PositionOutputStream {
    private final OutputStream out;
    private long position;

    Counting(OutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void flush() throws IOException {
      out.flush();
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
