package dev.calve.storage.source;

import dev.calve.core.schema.Source;
import dev.calve.core.table.Partition;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.hadoop.fs.GlobPattern;

/** Says which files make up a table's partitions. The coordinator and the workers both ask it. */
public interface FileSelector {
  static FileSelector of(Storage storage, Source source) {
    FileChooser plain = new VisibleFiles(source);
    return new FolderScan(
        storage,
        source,
        source.table().transactional()
            ? new CommittedFiles(source)
            : source.symlinks() ? new LinkedFiles(storage, source, plain) : plain);
  }

  /** Whether a file's name passes the table's option {@code pathGlobFilter}, if it has one. */
  static Predicate<String> names(Source source) {
    return source
        .fileOption("pathGlobFilter")
        .map(GlobPattern::new)
        .<Predicate<String>>map(glob -> glob::matches)
        .orElse(name -> true);
  }

  FolderListing select(Partition partition);

  /**
   * The same for a page of partitions, with fewer requests and many at a time.
   *
   * @param meter sees every entry as it arrives, and may end the listing by throwing
   */
  Iterator<ListedPartition> select(List<Partition> page, Consumer<StoredFile> meter);
}
