package dev.calve.engine.memory;

import dev.calve.catalog.api.Catalog;
import dev.calve.core.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;

/** What Spark does with an Iceberg table. Each method that writes makes one commit. */
public final class IcebergClient {
  private final Catalog catalog;
  private final FileTree files;
  private final Map<String, IcebergFiles> versions = new HashMap<>();

  IcebergClient(Catalog catalog, FileTree files) {
    this.catalog = catalog;
    this.files = files;
  }

  /** The version that the entry points at. */
  public IcebergFiles current(TableName name) {
    return versions.computeIfAbsent(
        catalog.find(name).orElseThrow().table().properties().get("metadata_location"),
        location -> new IcebergFiles(files, location));
  }

  public Table table(TableName name) {
    return new BaseTable(catalog.operations(name), name.toString());
  }

  public void append(TableName name, String branch, List<Map<String, String>> rows) {
    AppendFiles append = table(name).newFastAppend().toBranch(branch);
    current(name).write(rows).forEach(append::appendFile);
    append.commit();
  }

  /** An INSERT OVERWRITE in dynamic mode. */
  public void replacePartitions(TableName name, List<Map<String, String>> rows) {
    ReplacePartitions replace = table(name).newReplacePartitions();
    current(name).write(rows).forEach(replace::addFile);
    replace.commit();
  }

  /** Replaces each file that holds a matching row by a copy without them. */
  public void deleteCopyOnWrite(TableName name, Predicate<Map<String, String>> unwanted) {
    IcebergFiles current = current(name);
    List<FileScanTask> touched = holding(current, unwanted);
    OverwriteFiles overwrite = table(name).newOverwrite();
    touched.forEach(task -> overwrite.deleteFile(task.file()));
    current
        .write(current.rows(touched).stream().filter(unwanted.negate()).toList())
        .forEach(overwrite::addFile);
    overwrite.commit();
  }

  public void deleteMergeOnRead(TableName name, Predicate<Map<String, String>> unwanted) {
    IcebergFiles current = current(name);
    RowDelta delta = table(name).newRowDelta();
    for (FileScanTask task : current.tasks()) {
      current
          .rowsByPosition(task)
          .forEach(
              (position, row) -> {
                if (unwanted.test(row)) {
                  delta.addDeletes(current.writePositionDelete(task, position));
                }
              });
    }
    delta.commit();
  }

  /** Rewrites the files that hold a matching row. */
  public void compact(TableName name, Predicate<Map<String, String>> where) {
    IcebergFiles current = current(name);
    List<FileScanTask> touched = holding(current, where);
    RewriteFiles rewrite =
        table(name)
            .newRewrite()
            .validateFromSnapshot(current.metadata().currentSnapshot().snapshotId());
    touched.forEach(task -> rewrite.deleteFile(task.file()));
    current.write(current.rows(touched)).forEach(rewrite::addFile);
    rewrite.commit();
  }

  private static List<FileScanTask> holding(
      IcebergFiles table, Predicate<Map<String, String>> wanted) {
    return table.tasks().stream()
        .filter(task -> table.rows(List.of(task)).stream().anyMatch(wanted))
        .toList();
  }
}
