package dev.calve.jobs.convert;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.Refusal;
import dev.calve.jobs.Tally;
import dev.calve.jobs.Trouble;
import dev.calve.jobs.inspect.Inspected;
import dev.calve.jobs.inspect.NameMappings;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.CheckedRows;
import dev.calve.jobs.spread.Tasks;
import dev.calve.jobs.verify.FileComparison;
import dev.calve.jobs.verify.IcebergReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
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

  private record Failure(Inspected sample, Trouble trouble) implements Serializable {}

  private final Survey survey;
  private final Conversion conversion;
  private final Supplier<NameMappings> earlierNames;
  private final Map<String, Trouble> demoted = new TreeMap<>();
  private final Tally refused = new Tally();

  Choices(Conversion conversion, Survey survey, Supplier<NameMappings> earlierNames) {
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
                    .filter(trouble -> safeguards.looksFor(trouble.code()))
                    .ifPresent(trouble -> demoted.put(sample.shapeId(), trouble)));
    return names;
  }

  /** Reads one file of every shape, so that a plan already knows what no rule foresees. */
  void trial(Tasks tasks, NameMapping mapping) {
    Conversion table = conversion;
    IcebergReader reader =
        new IcebergReader(table.site(), table.target().schema(), table.target().spec(), mapping);
    List<Inspected> samples =
        Stream.concat(
                survey.referenced.values().stream()
                    .filter(kind -> !demoted.containsKey(kind.sample().shapeId())),
                survey.rewritten.values().stream())
            .map(Survey.Kind::sample)
            .toList();
    Tasks.Counter done = tasks.step("trying a file of each shape", samples.size());
    List<Failure> failures =
        tasks
            .spread(samples, tasks.partsFor(samples.size(), 1, 4))
            .map(
                sample -> {
                  Trouble trouble = trial(table, reader, sample);
                  done.add(1);
                  return trouble == null
                      ? List.<Failure>of()
                      : List.of(new Failure(sample, trouble));
                })
            .sum(List.of(), (one, other) -> Stream.concat(one.stream(), other.stream()).toList());
    for (Failure failure : failures) {
      if (failure.trouble().mendable()) {
        demoted.put(failure.sample().shapeId(), failure.trouble());
      } else {
        refused.add(failure.trouble(), failure.sample().file());
      }
    }
  }

  private static @Nullable Trouble trial(
      Conversion conversion, IcebergReader reader, Inspected sample) throws IOException {
    Shape shape = requireNonNull(sample.shape());
    try {
      if (sample.trouble() == null) {
        DataFile file =
            sample.dataFile(
                reader.spec(), conversion.partitionValues().tuple(sample.file().partition()));
        new FileComparison(conversion, reader)
            .compare(sample.file(), shape, file, FileComparison.Depth.SAMPLE);
      } else {
        try (CheckedRows rows = CheckedRows.open(conversion, sample.file(), shape, remark -> {})) {
          rows.skip(TRIAL_ROWS);
        }
      }
      return null;
    } catch (Refusal refusal) {
      return refusal.trouble();
    }
  }

  /** Returns whether any of these shapes was still to be referenced. */
  boolean demote(Map<String, Trouble> shapes) {
    int before = demoted.size();
    shapes.forEach(demoted::putIfAbsent);
    return demoted.size() > before;
  }

  Set<String> demoted() {
    return Set.copyOf(demoted.keySet());
  }

  /** Everything found about the files, the demoted shapes included. */
  Tally troubles() {
    Tally all = survey.troubles.plus(refused);
    demoted.forEach(
        (shape, trouble) ->
            all.add(
                trouble.code(),
                requireNonNull(survey.referenced.get(shape)).files().because(trouble.cause())));
    kinds()
        .forEach(
            kind ->
                undeclared(kind)
                    .ifPresent(
                        names -> all.add(Code.UNDECLARED_COLUMNS, kind.files().because(names))));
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

  private Optional<String> undeclared(Survey.Kind kind) {
    Shape shape = requireNonNull(kind.sample().shape());
    String names =
        Match.of(conversion.target().row(), shape)
            .found()
            .flatMap(
                match ->
                    match.spare().stream()
                        .map(
                            spare ->
                                match.target().path()
                                    + (match.target().id() == Target.ROW ? "" : ".")
                                    + spare.name()))
            .filter(
                name ->
                    conversion.target().partitionColumns().stream()
                        .noneMatch(key -> key.name().equalsIgnoreCase(name)))
            .limit(10)
            .collect(Collectors.joining(", "));
    return Optional.of(names).filter(list -> !list.isEmpty());
  }
}
