package dev.calve.engine.evolve;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.RewriteJob;
import dev.calve.core.status.Progress;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.LiveFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Replaces data files by verified copies under the current spec, one commit for each batch. What is
 * left to do follows from the table alone, so a run that broke off is resumed by another. The
 * replaced files stay where they are.
 */
public record Rewriter(SparkJobs jobs, Map<String, String> conf, ProgressListener listener) {
  private static final int ATTEMPTS = 5;

  /** What was copied and compared. */
  public record Totals(long files, long bytes, long copies, long rows, long commits) {
    public static final Totals NOTHING = new Totals(0, 0, 0, 0, 0);

    public Totals plus(Totals other) {
      return new Totals(
          files + other.files,
          bytes + other.bytes,
          copies + other.copies,
          rows + other.rows,
          commits + other.commits);
    }
  }

  /**
   * Goes on until no file is under an earlier spec: a writer that began before may still add one.
   */
  Totals rewriteOldData(TableName name, TableOperations table) {
    Totals done = Totals.NOTHING;
    for (int round = 0; ; round++) {
      List<DataFile> files =
          RewriteBatches.underOldSpecs(new LiveFiles(table.refresh(), table.io()));
      if (files.isEmpty()) {
        return done;
      }
      if (round == ATTEMPTS) {
        throw CalveException.failed(
            "A writer keeps adding files under an earlier spec. Restart it, then ask again.");
      }
      done = done.plus(rewrite(name, table, files));
    }
  }

  /** Hears of each batch before its commit, which may still fail. */
  public interface Witness {
    Witness NONE = (replaced, copies) -> {};

    void copied(List<DataFile> replaced, List<DataFile> copies);
  }

  public Totals rewrite(TableName name, TableOperations table, List<DataFile> files) {
    return rewrite(name, table, files, Witness.NONE);
  }

  public Totals rewrite(
      TableName name, TableOperations table, List<DataFile> files, Witness witness) {
    Totals done = Totals.NOTHING;
    long passed = 0;
    for (List<DataFile> batch :
        RewriteBatches.batches(table.current(), files, RewriteBatches.Limits.of(conf))) {
      listener.progress(new Progress("rewriting files", passed, files.size()));
      done = done.plus(rewriteBatch(name, table, batch, witness));
      passed += batch.size();
    }
    listener.progress(new Progress("rewriting files", passed, files.size()));
    return done;
  }

  private Totals rewriteBatch(
      TableName name, TableOperations table, List<DataFile> batch, Witness witness) {
    for (int attempt = 1; ; attempt++) {
      TableMetadata read = table.refresh();
      RewriteJob.Result result =
          jobs.run(
              new RewriteJob(
                  read.metadataFileLocation(), batch.stream().map(DataFile::location).toList()),
              new Workload(0, batch.size(), RewriteBatches.bytes(batch)),
              // A job's own steps would restart the whole rewrite's progress at each batch.
              ProgressListener.NONE);
      Set<String> live = Set.copyOf(result.replaced());
      List<DataFile> replaced =
          batch.stream().filter(file -> live.contains(file.location())).toList();
      if (replaced.isEmpty()) {
        return Totals.NOTHING;
      }
      List<DataFile> copies =
          result.added().stream()
              .map(
                  json ->
                      (DataFile)
                          ContentFileParser.fromJson(
                              Json.read(json, JsonNode.class), read.specsById()))
              .toList();

      // A file that the table lists twice has its rows in the copies twice.
      if (live.size() == result.replaced().size()) {
        witness.copied(replaced, copies);
      }
      try {
        commit(new BaseTable(table, name.toString()), read.currentSnapshot(), replaced, copies);
        return new Totals(
            replaced.size(), RewriteBatches.bytes(replaced), copies.size(), result.rows(), 1);
      } catch (RuntimeException conflict) {
        // Iceberg's commit does not survive a spec that was added after it began.
        boolean newSpec =
            conflict instanceof NullPointerException
                && table.refresh().specs().size() > read.specs().size();
        if (!(newSpec
            || conflict instanceof ValidationException
            || conflict instanceof CommitFailedException)) {
          throw conflict;
        }
        discard(table, copies);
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
  private static void commit(
      Table table, Snapshot read, List<DataFile> replaced, List<DataFile> copies) {
    RewriteFiles rewrite =
        table
            .newRewrite()
            .validateFromSnapshot(read.snapshotId())
            // So that equality deletes that were committed meanwhile apply to the copies too.
            .dataSequenceNumber(read.sequenceNumber());
    replaced.forEach(rewrite::deleteFile);
    copies.forEach(rewrite::addFile);
    rewrite.commit();
  }

  /** A conflict can be with this very commit, if its reply was lost. Then the copies are live. */
  private static void discard(TableOperations table, List<DataFile> copies) {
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
