package dev.calve.engine.memory;

import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** The storage as Iceberg's library sees it. */
record InMemoryIO(InMemoryStorage storage) implements FileIO {
  @Override
  public InputFile newInputFile(String location) {
    return new Input(storage.files(), location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(storage, location);
  }

  @Override
  public void deleteFile(String location) {
    storage.delete(location);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private record Input(FileTree files, String location) implements InputFile {
    @Override
    public long getLength() {
      return content().length;
    }

    @Override
    public SeekableInputStream newStream() {
      return new InMemoryInputFile(location, content()).newStream();
    }

    @Override
    public boolean exists() {
      return files.read(location).isPresent();
    }

    private byte[] content() {
      return files
          .read(location)
          .orElseThrow(
              () -> new NotFoundException("Cannot read %s: there is no such file.", location));
    }
  }

  private record Output(InMemoryStorage storage, String location) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      if (toInputFile().exists()) {
        throw new AlreadyExistsException("Cannot write %s: it exists already.", location);
      }
      return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return new PositionOutputStream() {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private boolean closed;

        @Override
        public long getPos() {
          return bytes.size();
        }

        @Override
        public void write(int value) {
          bytes.write(value);
        }

        @Override
        public void write(byte[] values, int offset, int length) {
          bytes.write(values, offset, length);
        }

        @Override
        public void close() {
          if (!closed) {
            closed = true;
            store(bytes.toByteArray());
          }
        }
      };
    }

    /** Manifests come from Iceberg's shared threads, which no test may hold up. */
    private void store(byte[] content) {
      if (location.endsWith(".avro")) {
        storage.files().write(location, content);
      } else {
        storage.write(location, content);
      }
    }

    @Override
    public InputFile toInputFile() {
      return new Input(storage.files(), location);
    }
  }
}
