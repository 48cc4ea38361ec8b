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
  /** What a new file is filled with. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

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

  /** Deletes this one file, if it is there. */
  void deleteFile(String location) throws IOException;

  void deleteIfEmpty(String folder) throws IOException;

  /** Copies a file of any store into this one, unless {@code to} exists by then. */
  void copy(Store source, StoredFile from, String to) throws IOException;

  default void transfer(StoredFile file, OutputStream out) throws IOException {
    int chunk = 16 << 20;
    for (long offset = 0; offset < file.size(); offset += chunk) {
      out.write(read(file.location(), offset, (int) Math.min(chunk, file.size() - offset)));
    }
  }

  /** Renames a file to a name that was just seen free; false if this store cannot do that. */
  boolean rename(String from, String to) throws IOException;

  /** Whether two locations in this store, however they are spelled, are one file. */
  boolean sameFile(StoredFile one, StoredFile other) throws IOException;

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
