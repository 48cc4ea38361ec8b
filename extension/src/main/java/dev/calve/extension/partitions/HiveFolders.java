package dev.calve.extension.partitions;

import dev.calve.extension.table.ConvertedTable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;

/** Lists the folders that Hive's writers use. */
public final class HiveFolders {
  private final ConvertedTable table;
  private final Configuration configuration;

  public HiveFolders(ConvertedTable table) {
    this.table = table;
    this.configuration = table.spark().sessionState().newHadoopConf();
  }

  /** A partition in its usual folder. */
  public HivePartition usual(List<String> texts) {
    String below = texts.isEmpty() ? "" : "/" + table.keys().path(texts);
    return new HivePartition(texts, table.keys().parse(texts), table.hive().folder() + below);
  }

  /** The partitions that {@code MSCK REPAIR} would find by their folders' names. */
  public List<HivePartition> discover() {
    Map<String, List<String>> level = Map.of(table.hive().folder(), List.of());
    for (String key : table.keys().names()) {
      Map<String, List<String>> next = new ConcurrentSkipListMap<>();
      level.entrySet().parallelStream()
          .forEach(
              parent -> {
                for (FileStatus child : children(new Path(parent.getKey()))) {
                  String[] pair = child.getPath().getName().split("=", 2);
                  if (child.isDirectory()
                      && pair.length == 2
                      && ExternalCatalogUtils.unescapePathName(pair[0]).equalsIgnoreCase(key)) {
                    String text = ExternalCatalogUtils.unescapePathName(pair[1]);
                    next.put(
                        child.getPath().toString(),
                        Stream.concat(parent.getValue().stream(), Stream.of(text)).toList());
                  }
                }
              });
      level = next;
    }
    return level.entrySet().stream()
        .map(
            found ->
                new HivePartition(
                    found.getValue(), table.keys().parse(found.getValue()), found.getKey()))
        .toList();
  }

  /** The data files of each partition, which are those that calve's own listing counts. */
  Map<HivePartition, List<Ledger.File>> files(Collection<HivePartition> partitions) {
    return partitions.parallelStream()
        .distinct()
        .collect(
            Collectors.toMap(
                partition -> partition,
                partition ->
                    dataFiles(new Path(partition.folder())).stream()
                        .map(
                            file ->
                                new Ledger.File(
                                    file.getPath().toString(),
                                    file.getLen(),
                                    file.getModificationTime(),
                                    Ledger.State.LIVE))
                        .toList()));
  }

  /** Hive reads subfolders, and Spark's data sources do not. */
  public List<FileStatus> dataFiles(Path folder) {
    List<FileStatus> files = new ArrayList<>();
    for (FileStatus child : children(folder)) {
      if (hidden(child.getPath().getName())) {
        continue;
      }
      if (child.isDirectory() && table.hive().provider().isEmpty()) {
        files.addAll(dataFiles(child.getPath()));
      } else if (child.isFile() && child.getLen() > 0) {
        files.add(child);
      }
    }
    return files;
  }

  /** Makes a partition's folder, as a metastore does when the partition is added. */
  public void create(HivePartition partition) {
    Path folder = new Path(partition.folder());
    try {
      folder.getFileSystem(configuration).mkdirs(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean exists(HivePartition partition) {
    Path folder = new Path(partition.folder());
    try {
      return folder.getFileSystem(configuration).exists(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean hidden(String name) {
    return name.startsWith(".")
        || (name.startsWith("_") && !name.contains("="))
        || name.endsWith("._COPYING_")
        || name.endsWith("_$folder$");
  }

  private List<FileStatus> children(Path folder) {
    try {
      return List.of(folder.getFileSystem(configuration).listStatus(folder));
    } catch (FileNotFoundException absent) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
