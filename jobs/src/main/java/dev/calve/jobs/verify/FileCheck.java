package dev.calve.jobs.verify;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.request.VerifyLevel;
import dev.calve.jobs.inspect.Inspected;
import dev.calve.jobs.inspect.Inspector;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.rewrite.NanBounds;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.verify.FileComparison.Depth;
import dev.calve.jobs.verify.Verification.Outcome;
import dev.calve.jobs.verify.Verification.Scope;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sets what the inventory says of one file against what the manifests say, and compares its content
 * if that is called for.
 *
 * @param samples the files that stand for their shapes
 */
record FileCheck(
    ConversionContext conversion, IcebergReader reader, Set<String> samples, Scope scope)
    implements Serializable {

  /** An entry of the inventory, or one of a manifest. */
  record Claim(@Nullable InventoryEntry source, @Nullable Listed file) implements Serializable {
    String key() {
      return source == null
          ? requireNonNull(file).location()
          : source.target() != null ? source.target() : source.file().identity().toString();
    }
  }

  private record Pair(List<InventoryEntry> sources, List<Listed> files) {
    long rows() {
      return sources.stream().mapToLong(InventoryEntry::rows).sum();
    }
  }

  boolean full() {
    return conversion.options().verify() == VerifyLevel.FULL;
  }

  Outcome check(
      List<Claim> claims,
      Inspector inspector,
      Function<List<String>, List<@Nullable Object>> partitions) {
    Pair pair = new Pair(new ArrayList<>(), new ArrayList<>());
    for (Claim claim : claims) {
      if (claim.source() != null) {
        pair.sources().add(claim.source());
      } else {
        pair.files().add(requireNonNull(claim.file()));
      }
    }
    if (pair.sources().isEmpty()) {
      return Outcome.fault(
          Code.VERIFICATION_FAILED,
          pair.files().get(0).location(),
          "the result has a file that the source lacks");
    }
    pair.sources().sort(Comparator.comparing(InventoryEntry::file, InventoryEntry.MERGED_ORDER));
    InventoryEntry entry = pair.sources().get(0);
    SourceFile source = entry.file();
    for (InventoryEntry each : pair.sources()) {
      Optional<String> unaccounted = unaccounted(pair, each, partitions);
      if (unaccounted.isPresent()) {
        return Outcome.fault(Code.VERIFICATION_FAILED, each.file().location(), unaccounted.get());
      }
    }
    List<SourceFile> sources = pair.sources().stream().map(InventoryEntry::file).toList();
    Optional<String> mismatch = mismatch(pair, entry);
    if (mismatch.isPresent()) {
      return Outcome.fault(Code.VERIFICATION_FAILED, source.location(), mismatch.get());
    }
    Outcome counted =
        new Outcome(sources.size(), pair.rows(), Compared.NOTHING, new ProblemCounts(), Map.of());
    boolean sample = samples.contains(entry.target() == null ? source.location() : entry.target());
    try {
      if (scope == Scope.ALL_FILES) {
        for (InventoryEntry each : pair.sources()) {
          sample |= doubtful(each, pair, inspector);
        }
      }
      if (!scope.covers(entry) || !(sample || full())) {
        return counted;
      }
      if (entry.target() == null) {
        requireEmpty(source);
        return counted;
      }
      Depth depth = !full() ? Depth.SAMPLE : sample ? Depth.THOROUGH : Depth.EVERY_ROW;
      Compared compared =
          new FileComparison(conversion, reader)
              .compare(sources, shape(source), requireNonNull(pair.files().get(0).whole()), depth);
      return new Outcome(sources.size(), pair.rows(), compared, new ProblemCounts(), Map.of());
    } catch (FileRejectedException rejection) {
      FileProblem problem = rejection.problem();
      Outcome failed =
          Outcome.fault(
              problem.fixedByRewrite() ? Code.VERIFICATION_FAILED : problem.code(),
              source.location(),
              sources.size() == 1
                  ? problem.cause()
                  : "in the %d files that are merged from this one on, %s"
                      .formatted(sources.size(), problem.cause()));
      return problem.fixedByRewrite() && entry.sameBytes()
          ? new Outcome(0, 0, Compared.NOTHING, failed.faults(), Map.of(entry.shape(), problem))
          : failed;
    }
  }

  /**
   * An earlier release may have referenced a file that today's rules would not, so each is
   * inspected again.
   */
  private boolean doubtful(InventoryEntry entry, Pair pair, Inspector inspector) {
    if (entry.target() == null) {
      return false;
    }
    if (!NanBounds.hiding(requireNonNull(pair.files().get(0).whole())).isEmpty()) {
      throw new FileProblem(
              Code.READS_DIFFERENTLY, "it holds NaN, which its metrics hide from filters")
          .rejection();
    }
    Inspected now = inspector.inspect(entry.file(), false).orElse(null);
    if (now == null) {
      return true;
    }
    FileProblem problem = now.problem();
    if (problem != null
        && (!problem.fixedByRewrite()
            || (problem.code() == Code.WRONG_STATISTICS && entry.sameBytes()))) {
      throw problem.rejection();
    }
    for (FileProblem remark : now.remarks()) {
      if (remark.code() == Code.ENGINES_DISAGREE
          && !conversion.options().accept().contains(remark.code())) {
        throw remark.rejection();
      }
    }
    return problem != null && entry.sameBytes();
  }

  private void requireEmpty(SourceFile source) {
    try {
      new FileComparison(conversion, reader).requireEmpty(source, shape(source));
    } catch (IOException e) {
      throw FileProblem.reading(source, conversion.storage(), e).rejection();
    }
  }

  private Shape shape(SourceFile source) {
    return Footer.shapeOf(conversion.environment(), conversion.source(), source);
  }

  /** What is amiss with one source file. */
  private Optional<String> unaccounted(
      Pair pair, InventoryEntry entry, Function<List<String>, List<@Nullable Object>> partitions) {
    if (entry.target() == null) {
      return Optional.empty();
    }
    if (pair.files().size() != 1 || (pair.sources().size() != 1 && !entry.rewritten())) {
      return Optional.of(
          pair.files().isEmpty()
              ? "the result lacks this file"
              : "this file is listed more than once");
    }
    Listed file = pair.files().get(0);
    if (!file.partition().equals(partitions.apply(entry.file().partition()))) {
      return Optional.of(
          "the result has it in partition %s, not in %s"
              .formatted(file.partition(), entry.file().partition()));
    }
    return scope == Scope.ALL_FILES && !entry.file().unchanged(conversion.storage())
        ? Optional.of("it has been changed or deleted since the conversion")
        : Optional.empty();
  }

  /** What is amiss with the data file. */
  private Optional<String> mismatch(Pair pair, InventoryEntry entry) {
    if (pair.sources().size() > 1
        && pair.sources().stream().map(each -> each.file().identity()).distinct().count()
            < pair.sources().size()) {
      return Optional.of("this file is listed more than once");
    }
    if (entry.target() == null) {
      return Optional.empty();
    }
    Listed file = pair.files().get(0);
    if (file.rows() != pair.rows()) {
      return Optional.of(
          "it has %d rows, but the manifest says %d".formatted(pair.rows(), file.rows()));
    }
    if (entry.sameBytes() && file.bytes() != entry.file().size()) {
      return Optional.of(
          "it has %d bytes, but the manifest says %d".formatted(entry.file().size(), file.bytes()));
    }
    if (scope == Scope.ALL_FILES
        && entry.rewritten()
        && conversion
            .storage()
            .stat(file.location())
            .filter(copy -> copy.size() == file.bytes())
            .isEmpty()) {
      return Optional.of("its rewritten copy " + file.location() + " has been changed or deleted");
    }
    return Optional.empty();
  }
}
