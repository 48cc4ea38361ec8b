package dev.calve.storage;

import dev.calve.core.finding.Finding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.io.FileIO;

/**
 * The warehouse's files. Safe for use by many threads.
 *
 * <p>A location is written as Hadoop and the catalogs write it: with a scheme, and not
 * percent-encoded, so that {@code k=a%2Fb} is a folder of exactly that name. What a listing returns
 * starts with the folder as it was given; as in Hadoop, listing a file gives that file. Failures
 * are {@code CalveException}s that name the action and the location.
 */
public interface Storage extends AutoCloseable {
  /** What lies directly in a folder; nothing if there is no such folder. */
  List<StoredFile> children(String folder);

  /**
   * Everything at any depth under a folder, hidden names included, in no particular order; nothing
   * if there is no such folder. Folders are reported only where the store has real ones.
   */
  void walk(String folder, Consumer<StoredFile> visitor);

  /**
   * What {@link #walk} gives for those of these folders under a root that the store can list with
   * fewer requests together. The others are left out.
   */
  Map<String, List<StoredFile>> walkTogether(String root, List<String> folders);

  Optional<StoredFile> stat(String location);

  /** A small file's content, if the file exists. */
  Optional<byte[]> read(String location);

  /** Exactly {@code length} bytes from {@code offset}, in one request. */
  byte[] read(String location, long offset, int length);

  /** Writes or replaces a file. A reader sees all of it or none of it. */
  void write(String location, byte[] content);

  /** Like {@link #write}, but returns false and changes nothing if the file exists. */
  boolean writeOnce(String location, byte[] content);

  /** Creates a folder and its missing parents with the group, mode and ACLs of another. */
  void createFolderLike(String folder, String model);

  /** Deletes a file, or a folder with all that it holds. Nothing there is no error. */
  void delete(String location);

  /**
   * Copies a file, within a store or between two, and creates missing parents. A reader sees all of
   * the copy or none of it. If {@code to} exists, nothing changes.
   */
  void copy(String from, String to);

  /**
   * Moves a file: by an atomic rename where there is one, which keeps the modification time, or
   * else by a copy and a delete. Hadoop's checksum file goes with a local file.
   *
   * <p>It never replaces a file. A {@code to} of the same size is taken for a move that broke off,
   * which is finished; any other is a failure. Several processes may make the same move at once,
   * but not opposite moves.
   *
   * @return false if there is no {@code from}
   */
  boolean move(String from, String to);

  /** Deletes a folder that holds nothing, not even an empty folder. It never deletes a file. */
  void deleteIfEmpty(String folder);

  /**
   * The store's findings about an Iceberg table in the destination that reads the source's files.
   */
  List<Finding> findings(String source, String destination);

  /** The same files for Iceberg's library. */
  FileIO io();

  @Override
  void close();
}
