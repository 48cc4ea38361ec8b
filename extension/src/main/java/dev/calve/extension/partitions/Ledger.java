package dev.calve.extension.partitions;

import dev.calve.extension.table.Documents;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * What statements have done to Hive's partitions since the cut-over. The table's property {@code
 * calve.ledger} names the file, and changes in the same commit as the rows, so no file of Hive's is
 * taken in twice. The engine reads it too.
 *
 * @param earlier the ledgers before it that are kept for readers who are a few commits behind
 */
record Ledger(List<Entry> partitions, List<String> earlier) {
  static final String PROPERTY = "calve.ledger";

  /**
   * A partition.
   *
   * @param build the table's build when the folder was listed. While it is the table's build,
   *     {@code files} stands in place of its inventory; a later build has all the files itself.
   * @param snapshot for a partition that was dropped from an external table, where its rows are:
   *     its folder lacks those that INSERT wrote
   */
  record Entry(
      List<String> values,
      String folder,
      boolean dropped,
      String build,
      @Nullable Long snapshot,
      List<File> files) {
    /** Without what a later build's inventory says as well. */
    Entry asOf(String now) {
      return build.equals(now)
          ? this
          : new Entry(
              values,
              folder,
              dropped,
              build,
              snapshot,
              files.stream().filter(file -> file.state() != State.LIVE).toList());
    }
  }

  /** A file in a partition's folder. */
  record File(String location, long size, long modifiedMillis, State state) {
    /** Differs once the file is replaced. The scheme is left out, since it has many spellings. */
    String identity() {
      return new Path(location).toUri().getPath() + "\0" + size + "\0" + modifiedMillis;
    }

    File in(State other) {
      return new File(location, size, modifiedMillis, other);
    }
  }

  /** What has become of a file's rows. */
  enum State {
    /** They were taken into the table. */
    LIVE,
    /** Hive would have deleted the file. */
    DELETED,
    /** Its partition was dropped from an external table, so they return when it is added again. */
    DETACHED
  }

  static Ledger of(FileIO io, TableMetadata commit) {
    String location = commit.properties().get(PROPERTY);
    return location == null
        ? new Ledger(List.of(), List.of())
        : Documents.read(io, location, Ledger.class);
  }
}
