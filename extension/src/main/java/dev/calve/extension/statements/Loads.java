package dev.calve.extension.statements;

import dev.calve.extension.partitions.Commit;
import dev.calve.extension.partitions.HiveFolders;
import dev.calve.extension.partitions.HivePartition;
import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.DataFiles;
import dev.calve.extension.table.HiveFiles;
import dev.calve.extension.table.Scala;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataFile;
import org.apache.spark.sql.catalyst.plans.logical.LoadData;
import org.apache.spark.sql.errors.QueryCompilationErrors;

/** {@code LOAD DATA}. */
record Loads(ConvertedTable table) {
  void load(LoadData load) throws IOException {
    if (table.hive().provider().isPresent()) {
      throw Scala.raise(
          QueryCompilationErrors.loadDataNotSupportedForDatasourceTablesError(table.name()));
    }
    SortedMap<Integer, String> spec =
        table.keys().spec(Scala.optional(load.partition()).map(Scala::map).orElse(Map.of()));
    if (spec.size() < table.keys().size()) {
      throw Scala.raise(
          QueryCompilationErrors.loadDataPartitionSizeNotMatchNumPartitionColumnsError(
              table.name(), spec.size(), table.keys().size()));
    }
    List<Path> files = filesToLoad(load);
    HivePartition partition = new HiveFolders(table).usual(List.copyOf(spec.values()));
    List<DataFile> written =
        files.isEmpty()
            ? List.of()
            : new DataFiles(table)
                .write(
                    new HiveFiles(table)
                        .rows(
                            List.of(
                                new HiveFiles.Batch(
                                    partition.values(),
                                    files.stream().map(Path::toString).toList()))));
    Commit.run(
        table,
        "LOAD DATA",
        commit -> {
          if (load.isOverwrite()) {
            commit.empty(List.of(commit.partitions().named(partition.texts())), !written.isEmpty());
          }
          commit.add(written);
        });
    if (!load.isLocal()) {
      // Hive moves the files, so that the next run does not load them again.
      Path loaded = new Path(table.recordFolder(), "loaded/" + UUID.randomUUID());
      for (int i = 0; i < files.size(); i++) {
        table.move(files.get(i), new Path(loaded + "/" + i + "-" + files.get(i).getName()));
      }
    }
  }

  private List<Path> filesToLoad(LoadData load) throws IOException {
    Path pattern = new Path(load.path());
    FileSystem system =
        load.isLocal() ? table.fileSystem(new Path("file:/")) : table.fileSystem(pattern);
    FileStatus[] matches = system.globStatus(pattern);
    if (matches == null || matches.length == 0) {
      throw Scala.raise(QueryCompilationErrors.loadDataInputPathNotExistError(load.path()));
    }
    HiveFolders folders = new HiveFolders(table);
    List<Path> files =
        Stream.of(matches)
            .flatMap(match -> folders.dataFiles(match.getPath()).stream())
            .map(FileStatus::getPath)
            .toList();
    Path own = new Path(table.hive().folder());
    String inside = table.fileSystem(own).makeQualified(own) + "/";
    if (files.stream().anyMatch(file -> file.toString().startsWith(inside))) {
      throw table.refusal(
          "LOAD DATA would take files from the table's own folder",
          "Use ALTER TABLE … ADD PARTITION, or write them outside %s.".formatted(own));
    }
    return files;
  }
}
