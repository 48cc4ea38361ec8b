package dev.calve.jobs.inspect;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.source.ConversionContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a user should know about how a shape's columns meet the table's. */
final class ColumnMatching {
  private static final int MOST_NAMES = 10;

  private ColumnMatching() {}

  static List<FileProblem> remarks(ConversionContext conversion, Shape shape, Match row) {
    List<FileProblem> remarks = new ArrayList<>();
    String undeclared = names(row.found().flatMap(struct -> undeclared(conversion, struct)));
    if (!undeclared.isEmpty()) {
      remarks.add(new FileProblem(Code.UNDECLARED_COLUMNS, undeclared));
    }
    row.found()
        .filter(
            struct ->
                absent(struct).findAny().isPresent()
                    && undeclared(conversion, struct).findAny().isPresent())
        .findFirst()
        .map(
            struct ->
                "it lacks %s, and holds %s"
                    .formatted(names(absent(struct)), names(undeclared(conversion, struct))))
        .ifPresent(cause -> remarks.add(new FileProblem(Code.RENAMED_COLUMN, cause)));
    athenaDiffers(conversion, shape, row).ifPresent(remarks::add);
    return remarks;
  }

  /** Unless the table says otherwise, Athena reads ORC by position, and Hive and Spark by name. */
  private static Optional<FileProblem> athenaDiffers(
      ConversionContext conversion, Shape shape, Match row) {
    Source source = conversion.source();
    if (!conversion.readByAthena()
        || shape.format() != SourceFormat.ORC
        || shape.byPosition()
        || source.provider() != null
        || source.setting(ReaderSettings.ATHENA_ORC_BY_POSITION).isPresent()) {
      return Optional.empty();
    }
    List<Stored> stored = row.present().children();
    return IntStream.range(0, row.children().size())
        .filter(
            place -> row.children().get(place).ordinal() != (place < stored.size() ? place : -1))
        .mapToObj(place -> row.children().get(place).target().name())
        .findFirst()
        .map(
            name ->
                new FileProblem(
                    Code.ENGINES_DISAGREE,
                    "Athena finds column %s by its position, and Hive and Spark elsewhere or not at all"
                        .formatted(name)));
  }

  private static Stream<String> absent(Match struct) {
    return struct.children().stream()
        .filter(child -> child.stored() == null)
        .map(child -> child.target().path());
  }

  private static Stream<String> undeclared(ConversionContext conversion, Match struct) {
    String prefix = struct.target().id() == Target.ROW ? "" : struct.target().path() + ".";
    return struct.spare().stream()
        .map(spare -> prefix + spare.name())
        .filter(
            name ->
                conversion.target().partitionColumns().stream()
                    .noneMatch(key -> key.name().equalsIgnoreCase(name)));
  }

  private static String names(Stream<String> names) {
    return names.limit(MOST_NAMES).collect(Collectors.joining(", "));
  }
}
