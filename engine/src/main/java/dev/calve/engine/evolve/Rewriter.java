package dev.calve.engine.evolve;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.RewriteJob;
import dev.calve.core.status.Progress;
import dev.calve.core.table.TableName;
import dev.calve.engine.Observer;
import dev.calve.engine.runner.Workload;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Replaces data files by verified copies under the current spec, one commit for each batch. What is
 * left to do follows from the table alone, so a run that broke off is resumed by another. The
 * replaced files stay where they are.
 */
record Rewriter(
    TableName name, TableOperations table, Jobs jobs, OldFiles.Limits limits, Observer observer) {
  private static final int ATTEMPTS = 5;

  /** What was copied and compared. */
  record Done(long files, long bytes, long rows, long commits) {
    static final Done NOTHING = new Done(0, 0, 0, 0);

    Done plus(Done other) {
      return new Done(
          files + other.files, bytes + other.bytes, rows + other.rows, commits + other.commits);
    }
  }

  /**
   * Goes on until no file is under an earlier spec: a writer that began before may still add one.
   */
  Done rewriteOldData() {
    Done done = Done.NOTHING;
    for (int round = 0; ; round++) {
      List<DataFile> files = OldFiles.of(new LiveFiles(table.refresh(), table.io()));
      if (files.isEmpty()) {
        return done;
      }
      if (round == ATTEMPTS) {
        throw CalveException.failed(
            "A writer keeps adding files under an earlier spec. Restart it, then ask again.");
      }
      done = done.plus(rewrite(files));
    }
  }

  Done rewrite(List<DataFile> files) {
    Done done = Done.NOTHING;
    long passed = 0;
    for (List<DataFile> batch : OldFiles.batches(table.current(), files, limits)) {
      observer.progress(new Progress("rewriting files", passed, files.size()));
      done = done.plus(rewriteBatch(batch));
      passed += batch.size();
    }
    observer.progress(new Progress("rewriting files", passed, files.size()));
    return done;
  }

  private Done rewriteBatch(List<DataFile> batch) {
    for (int attempt = 1; ; attempt++) {
      TableMetadata read = table.refresh();
      RewriteJob.Result result =
          jobs.run(
              new RewriteJob(
                  read.metadataFileLocation(), batch.stream().map(DataFile::location).toList()),
              new Workload(0, batch.size(), OldFiles.bytes(batch)));
      Set<String> live = Set.copyOf(result.replaced());
      List<DataFile> replaced =
          batch.stream().filter(file -> live.contains(file.location())).toList();
      if (replaced.isEmpty()) {
        return Done.NOTHING;
      }
      List<DataFile> copies =
          result.added().stream()
              .map(
                  json ->
                      (DataFile)
                          ContentFileParser.fromJson(
                              Json.read(json, JsonNode.class), read.specsById()))
              .toList();
      observer.beforeCommit();
      try {
        commit(read.currentSnapshot(), replaced, copies);
        return new Done(replaced.size(), OldFiles.bytes(replaced), result.rows(), 1);
      } catch (ValidationException | CommitFailedException conflict) {
        discard(copies);
        if (attempt == ATTEMPTS) {
          throw CalveException.failed(
              "Writers keep changing the files that are being rewritten. The finished batches are kept; ask again later.",
              conflict);
        }
      }
    }
  }

  /**
   * Fails if a writer has removed one of the files, or deleted rows in one, since they were read.
   */
  private void commit(Snapshot read, List<DataFile> replaced, List<DataFile> copies) {
    RewriteFiles rewrite =
        new BaseTable(table, name.toString())
            .newRewrite()
            .validateFromSnapshot(read.snapshotId())
            // So that equality deletes that were committed meanwhile apply to the copies too.
            .dataSequenceNumber(read.sequenceNumber());
    replaced.forEach(rewrite::deleteFile);
    copies.forEach(rewrite::addFile);
    rewrite.commit();
  }

  /** A conflict can be with this very commit, if its reply was lost. Then the copies are live. */
  private void discard(List<DataFile> copies) {
    TableMetadata now = table.refresh();
    Set<String> unused =
        copies.stream().map(DataFile::location).collect(Collectors.toCollection(HashSet::new));
    new LiveFiles(now, table.io())
        .visit(now.currentSnapshot(), spec -> true, file -> unused.remove(file.location()));
    if (unused.size() == copies.size()) {
      unused.forEach(table.io()::deleteFile);
    }
  }
}
