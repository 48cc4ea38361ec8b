package dev.calve.jobs.verify;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.request.VerifyLevel;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.Refusal;
import dev.calve.jobs.Tally;
import dev.calve.jobs.Trouble;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.verify.FileComparison.Depth;
import dev.calve.jobs.verify.Verification.Outcome;
import dev.calve.jobs.verify.Verification.Scope;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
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
 * @param samples the data files that stand for their shapes
 */
record FileCheck(Conversion conversion, IcebergReader reader, Set<String> samples, Scope scope)
    implements Serializable {

  /** An entry of the inventory, or one of a manifest. */
  record Claim(@Nullable InventoryEntry source, @Nullable Listed file) implements Serializable {
    String key() {
      return source == null
          ? requireNonNull(file).location()
          : source.target() != null ? source.target() : source.file().identity().toString();
    }
  }

  private record Pair(List<InventoryEntry> sources, List<Listed> files) {}

  boolean full() {
    return conversion.options().verify() == VerifyLevel.FULL;
  }

  Outcome check(List<Claim> claims, Function<List<String>, List<@Nullable Object>> partitions) {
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
    InventoryEntry entry = pair.sources().get(0);
    SourceFile source = entry.file();
    Optional<String> unaccounted = unaccounted(pair, entry, partitions);
    if (unaccounted.isPresent()) {
      return Outcome.fault(Code.VERIFICATION_FAILED, source.location(), unaccounted.get());
    }
    Outcome counted = new Outcome(1, entry.rows(), Compared.NOTHING, new Tally(), Map.of());
    boolean sample = entry.target() != null && samples.contains(entry.target());
    if (entry.target() == null || !scope.covers(entry) || !(sample || full())) {
      return counted;
    }
    Depth depth = !full() ? Depth.SAMPLE : sample ? Depth.THOROUGH : Depth.EVERY_ROW;
    try {
      Compared compared =
          new FileComparison(conversion, reader)
              .compare(source, shape(source), requireNonNull(pair.files().get(0).whole()), depth);
      return new Outcome(1, entry.rows(), compared, new Tally(), Map.of());
    } catch (Refusal refusal) {
      Trouble trouble = refusal.trouble();
      Outcome failed =
          Outcome.fault(
              trouble.mendable() ? Code.VERIFICATION_FAILED : trouble.code(),
              source.location(),
              trouble.cause());
      return trouble.mendable() && !entry.rewritten()
          ? new Outcome(0, 0, Compared.NOTHING, failed.faults(), Map.of(entry.shape(), trouble))
          : failed;
    }
  }

  private Shape shape(SourceFile source) {
    try {
      return Footer.read(conversion, source).shape();
    } catch (IOException | RuntimeException e) {
      throw Trouble.reading(source, conversion.storage(), e).refusal();
    }
  }

  private Optional<String> unaccounted(
      Pair pair, InventoryEntry entry, Function<List<String>, List<@Nullable Object>> partitions) {
    if (entry.target() == null) {
      return Optional.empty();
    }
    if (pair.files().size() != 1 || pair.sources().size() != 1) {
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
    if (file.rows() != entry.rows()) {
      return Optional.of(
          "it has %d rows, but the manifest says %d".formatted(entry.rows(), file.rows()));
    }
    if (!entry.rewritten() && file.bytes() != entry.file().size()) {
      return Optional.of(
          "it has %d bytes, but the manifest says %d".formatted(entry.file().size(), file.bytes()));
    }
    boolean restat = scope == Scope.ALL_FILES;
    if (restat && !entry.file().unchanged(conversion.storage())) {
      return Optional.of("it has been changed or deleted since the conversion");
    }
    if (restat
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
