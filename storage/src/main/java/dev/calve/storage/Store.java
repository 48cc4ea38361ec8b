package dev.calve.storage;

import dev.calve.core.finding.Finding;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.io.SeekableInputStream;

/** One kind of storage. {@link Storage} has the meaning of each method. */
interface Store extends Closeable {
  void children(String folder, Consumer<StoredFile> visitor) throws IOException;

  void walk(String folder, Consumer<StoredFile> visitor) throws IOException;

  default Map<String, List<StoredFile>> walkTogether(String root, List<String> folders) {
    return Map.of();
  }

  Optional<StoredFile> stat(String location) throws IOException;

  Optional<byte[]> read(String location) throws IOException;

  byte[] read(String location, long offset, int length) throws IOException;

  void write(String location, byte[] content) throws IOException;

  boolean writeOnce(String location, byte[] content) throws IOException;

  void createFolderLike(String folder, String model) throws IOException;

  void delete(String location) throws IOException;

  /** Throws {@code FileNotFoundException} if the store can tell at once that there is no file. */
  SeekableInputStream open(String location) throws IOException;

  /** The same, given the length, or -1 where it is not known. */
  default SeekableInputStream open(String location, long length) throws IOException {
    return open(location);
  }

  OutputStream create(String location) throws IOException;

  default List<Finding> findings(String folder) throws IOException {
    return List.of();
  }

  static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }
}
