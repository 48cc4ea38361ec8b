package dev.calve.jobs.convert;

import dev.calve.jobs.inspect.Inspected;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The sum of a table's inspection. Its size follows the number of shapes, not of files. */
final class Survey implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The files of one shape that are all referenced, or all rewritten. */
  record Kind(Inspected sample, ProblemCounts.Group files) implements Serializable {
    Kind plus(Kind other) {
      return new Kind(Inspected.betterSample(sample, other.sample), files.plus(other.files));
    }
  }

  ListingDigest listing = ListingDigest.EMPTY;
  long bytes;
  long lastWriteMillis;
  long added;
  long removed;
  ProblemCounts problems = new ProblemCounts();
  final Map<String, Kind> referenced = new TreeMap<>();
  final Map<String, Kind> rewritten = new TreeMap<>();

  /** The data files that stood for the removed source files. */
  final Set<String> withdrawn = new HashSet<>();

  static Survey of(Iterator<Change> changes) {
    Survey survey = new Survey();
    changes.forEachRemaining(survey::add);
    return survey;
  }

  private void add(Change change) {
    if (change instanceof Change.Removed gone) {
      removed++;
      Optional.ofNullable(gone.entry().target()).ifPresent(withdrawn::add);
    } else if (change instanceof Change.Kept kept) {
      count(kept.entry().file());
    } else if (change instanceof Change.Added fresh) {
      add(fresh.inspected());
    }
  }

  Survey plus(Survey other) {
    listing = listing.plus(other.listing);
    bytes += other.bytes;
    lastWriteMillis = Math.max(lastWriteMillis, other.lastWriteMillis);
    added += other.added;
    removed += other.removed;
    problems = problems.plus(other.problems);
    other.referenced.forEach((shape, kind) -> referenced.merge(shape, kind, Kind::plus));
    other.rewritten.forEach((shape, kind) -> rewritten.merge(shape, kind, Kind::plus));
    withdrawn.addAll(other.withdrawn);
    return this;
  }

  private void add(Inspected inspected) {
    SourceFile file = inspected.file();
    FileProblem problem = inspected.problem();
    added++;
    count(file);
    Stream.concat(Stream.ofNullable(problem), inspected.remarks().stream())
        .forEach(noted -> problems.add(noted, file));
    if (inspected.rows() != 0 && (problem == null || problem.fixedByRewrite())) {
      (problem == null ? referenced : rewritten)
          .merge(
              inspected.shapeId(),
              new Kind(inspected, ProblemCounts.Group.of(file.location(), file.size(), "")),
              Kind::plus);
    }
  }

  private void count(SourceFile file) {
    listing = listing.plus(ListingDigest.of(file));
    bytes += file.size();
    lastWriteMillis = Math.max(lastWriteMillis, file.modifiedMillis());
  }
}
