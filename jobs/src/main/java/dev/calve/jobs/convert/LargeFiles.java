package dev.calve.jobs.convert;

import dev.calve.jobs.inspect.Inspected;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.rewrite.FileRewriter;
import dev.calve.jobs.rewrite.FileRewriter.Copy;
import dev.calve.jobs.runtime.Execution;
import dev.calve.jobs.runtime.ParallelCollection;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.FileRange;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.network.util.JavaUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the text files that would keep one core busy after the others have ended, a range to a
 * task. {@link Builder} joins the pieces, so that each source file still has one data file.
 */
final class LargeFiles {
  private LargeFiles() {}

  /** The pieces of each such file, in order. One that has an unreadable range is left out. */
  static Map<UUID, List<Copy>> rewrite(
      Execution execution,
      ConversionContext conversion,
      ParallelCollection<Change> changes,
      long bytesToRewrite,
      String folder) {
    long least =
        JavaUtils.byteStringAsBytes(
            conversion
                .environment()
                .conf()
                .getOrDefault("spark.sql.files.maxPartitionBytes", "128m"));
    // Rounded up, here and below, lest one range too many keep a core busy alone.
    long share = bytesToRewrite / execution.cores() + 1;
    if (bytesToRewrite <= least || execution.cores() == 1) {
      return Map.of();
    }
    List<Piece> pieces =
        changes
            .flatMap(
                change ->
                    change instanceof Change.Added added
                            && added.inspected().problem() != null
                            && added.inspected().file().size() > Math.max(least, share)
                        ? pieces(conversion, added.inspected(), Math.max(least, share / 2 + 1))
                            .iterator()
                        : Collections.<Piece>emptyIterator())
            .collect();
    if (pieces.isEmpty()) {
      return Map.of();
    }
    Execution.Counter done = execution.step("rewriting large files", pieces.size());
    Map<UUID, List<Copy>> copies = new HashMap<>();
    Set<UUID> failed = new HashSet<>();
    execution
        .each(pieces)
        .map(
            piece -> {
              Piece rewritten = piece.rewritten(conversion, folder);
              done.add(1);
              return rewritten;
            })
        .collect()
        .stream()
        .sorted(Comparator.comparingLong(piece -> piece.range().start()))
        .forEach(
            piece -> {
              UUID file = piece.range().file().identity();
              // A first range without rows may have ended within the header.
              if (piece.copy() == null
                  || (piece.range().start() == 0 && piece.copy().file() == null)) {
                failed.add(file);
              } else {
                copies.computeIfAbsent(file, first -> new ArrayList<>()).add(piece.copy());
              }
            });
    copies.keySet().removeAll(failed);
    return copies;
  }

  private static List<Piece> pieces(ConversionContext conversion, Inspected file, long bytes) {
    List<FileRange> ranges = FileRange.split(conversion, file.file(), bytes);
    Shape shape = file.shape();
    return shape == null || ranges.size() == 1
        ? List.of()
        : ranges.stream().map(range -> new Piece(range, shape, null)).toList();
  }

  private record Piece(FileRange range, Shape shape, @Nullable Copy copy) implements Serializable {
    Piece rewritten(ConversionContext conversion, String folder) throws IOException {
      try {
        return new Piece(
            range,
            shape,
            new FileRewriter(conversion, folder)
                .rewrite(
                    List.of(range),
                    shape,
                    conversion.partitionValues().tuple(range.file().partition())));
      } catch (FileRejectedException reportedWhenTheWholeFileIsRead) {
        return this;
      }
    }
  }
}
