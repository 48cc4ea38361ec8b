package dev.calve.engine.model;

import dev.calve.catalog.memory.InMemoryCatalog;
import dev.calve.engine.memory.FileTree;
import java.util.ArrayList;
import java.util.List;

/** The kind of catalog, storage and table that a run starts from. */
record Setup(
    InMemoryCatalog.Like catalog, FileTree.Like storage, boolean partitioned, boolean managed) {
  static final Setup USUAL =
      new Setup(InMemoryCatalog.Like.METASTORE, FileTree.Like.HDFS, true, true);

  static List<Setup> all() {
    List<Setup> all = new ArrayList<>();
    for (InMemoryCatalog.Like catalog : InMemoryCatalog.Like.values()) {
      for (FileTree.Like storage : FileTree.Like.values()) {
        for (boolean managed : List.of(true, false)) {
          all.add(new Setup(catalog, storage, true, managed));
          all.add(new Setup(catalog, storage, false, managed));
        }
      }
    }
    return all;
  }

  @Override
  public String toString() {
    return "%s table %s partitions, on %s and %s"
        .formatted(
            managed ? "a managed" : "an external",
            partitioned ? "with" : "without",
            catalog,
            storage);
  }
}
