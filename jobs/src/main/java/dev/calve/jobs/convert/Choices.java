package dev.calve.jobs.convert;

import static java.util.Objects.requireNonNull;

import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.inspect.Inspected;
import dev.calve.jobs.inspect.NameMappings;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.runtime.Execution;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.verify.FileComparison;
import dev.calve.jobs.verify.IcebergReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/**
 * What is settled for the table as a whole: the name mapping, and the shapes that pass every rule
 * but must be rewritten all the same.
 */
final class Choices {
  /** Enough to show that a SerDe starts and that the types fit. */
  private static final long TRIAL_ROWS = 100;

  private record Failure(Inspected sample, FileProblem problem) implements Serializable {}

  private final Survey survey;
  private final ConversionContext conversion;
  private final Supplier<NameMappings> earlierNames;
  private final Map<String, FileProblem> demoted = new TreeMap<>();
  private final ProblemCounts refused = new ProblemCounts();

  Choices(ConversionContext conversion, Survey survey, Supplier<NameMappings> earlierNames) {
    this.conversion = conversion;
    this.survey = survey;
    this.earlierNames = earlierNames;
  }

  /** Gives a contested name to the shape with the most bytes. */
  NameMappings names(Safeguards safeguards) {
    NameMappings names = earlierNames.get();
    survey.referenced.values().stream()
        .sorted(Comparator.comparingLong((Survey.Kind kind) -> kind.files().bytes()).reversed())
        .map(Survey.Kind::sample)
        .filter(sample -> !demoted.containsKey(sample.shapeId()))
        .forEachOrdered(
            sample ->
                names
                    .add(requireNonNull(sample.shape()))
                    .filter(problem -> safeguards.looksFor(problem.code()))
                    .ifPresent(problem -> demoted.put(sample.shapeId(), problem)));
    return names;
  }

  /** Reads one file of every shape, so that a plan already knows what no rule foresees. */
  void trial(Execution execution, NameMapping mapping) {
    ConversionContext table = conversion;
    IcebergReader reader =
        new IcebergReader(
            table.environment(), table.target().schema(), table.target().spec(), mapping);
    List<Inspected> samples =
        Stream.concat(referenced(), survey.rewritten.values().stream())
            .map(Survey.Kind::sample)
            .toList();
    Execution.Counter done = execution.step("trying a file of each shape", samples.size());
    List<Failure> failures =
        execution
            .parallelize(samples, execution.partsFor(samples.size(), 1, 4))
            .flatMap(
                sample -> {
                  FileProblem problem = trial(table, reader, sample);
                  done.add(1);
                  return Stream.ofNullable(problem)
                      .map(found -> new Failure(sample, found))
                      .iterator();
                })
            .collect();
    for (Failure failure : failures) {
      if (failure.problem().fixedByRewrite()) {
        demoted.put(failure.sample().shapeId(), failure.problem());
      } else {
        refused.add(failure.problem(), failure.sample().file());
      }
    }
  }

  private static @Nullable FileProblem trial(
      ConversionContext conversion, IcebergReader reader, Inspected sample) throws IOException {
    Shape shape = requireNonNull(sample.shape());
    try {
      if (sample.problem() == null) {
        DataFile file =
            sample.dataFile(
                reader.spec(), conversion.partitionValues().tuple(sample.file().partition()));
        new FileComparison(conversion, reader)
            .compare(List.of(sample.file()), shape, file, FileComparison.Depth.SAMPLE);
      } else {
        new FileComparison(conversion, reader).compareReaders(sample.file(), shape, TRIAL_ROWS);
      }
      return null;
    } catch (FileRejectedException rejection) {
      return rejection.problem();
    }
  }

  /** Returns whether any of these shapes was still to be referenced. */
  boolean demote(Map<String, FileProblem> shapes) {
    int before = demoted.size();
    shapes.forEach(demoted::putIfAbsent);
    return demoted.size() > before;
  }

  /** The files that Iceberg gets as they are. */
  Stream<Survey.Kind> referenced() {
    return survey.referenced.values().stream()
        .filter(kind -> !demoted.containsKey(kind.sample().shapeId()));
  }

  Set<String> demoted() {
    return Set.copyOf(demoted.keySet());
  }

  /** Everything found about the files, the demoted shapes included. */
  ProblemCounts problems() {
    ProblemCounts all = survey.problems.plus(refused);
    demoted.forEach(
        (shape, problem) ->
            all.add(
                problem.code(),
                requireNonNull(survey.referenced.get(shape)).files().because(problem.cause())));
    return all;
  }

  /** Whether a column that is added later could find values in the files that are there. */
  boolean spareColumns() {
    return kinds()
        .map(kind -> requireNonNull(kind.sample().shape()))
        .anyMatch(
            shape ->
                !shape.format().referable()
                    || Match.of(conversion.target().row(), shape)
                        .found()
                        .anyMatch(match -> !match.spare().isEmpty()));
  }

  private Stream<Survey.Kind> kinds() {
    return Stream.concat(survey.referenced.values().stream(), survey.rewritten.values().stream());
  }

  /** Whether a footer shows that some file holds a column which the table's readers find. */
  boolean anyColumnStored() {
    return kinds()
        .map(Survey.Kind::sample)
        // Avro's SerDe matches names more strictly, so only the rows of a rewrite tell.
        .filter(
            sample ->
                requireNonNull(sample.shape()).format() != SourceFormat.AVRO
                    || (sample.problem() == null && !demoted.containsKey(sample.shapeId())))
        .map(sample -> requireNonNull(sample.shape()))
        .filter(shape -> shape.format().referable())
        .anyMatch(shape -> Match.of(conversion.target().row(), shape).found().count() > 1);
  }
}
