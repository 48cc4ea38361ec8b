package dev.calve.jobs.inspect;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.settings.CalveSettings.Reader;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.source.ConversionContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Files that Iceberg's own readers read, and other engines refuse. */
public final class ReaderLimits {
  private ReaderLimits() {}

  /** Whether the user wants the files rewritten that an engine cannot read. */
  public static boolean readBy(ConversionContext conversion, Reader engine) {
    return CalveSettings.READERS
        .find(conversion.environment().conf())
        .orElse(List.of())
        .contains(engine);
  }

  /** The cause for rewriting such files, if one of the user's engines cannot read them. */
  static Optional<FileProblem> problem(ConversionContext conversion, Shape shape, Match row) {
    if (readBy(conversion, Reader.SNOWFLAKE) && shape.format() != SourceFormat.PARQUET) {
      return Optional.of(new FileProblem(Code.FILE_FORMAT, "Snowflake reads only Parquet"));
    }
    return readBy(conversion, Reader.TRINO) || readBy(conversion, Reader.ATHENA)
        ? trinos(shape, row).map(cause -> new FileProblem(Code.TIMESTAMP_UNIT, cause))
        : Optional.empty();
  }

  private static Optional<String> trinos(Shape shape, Match row) {
    return row.found()
        .filter(column -> column.present().kind() == Stored.Kind.TIMESTAMP)
        .filter(
            column ->
                column.present().is(Stored.Trait.INT96)
                    ? column.target().instant()
                    : column.present().is(Stored.Trait.MILLIS)
                        && shape.format() == SourceFormat.AVRO)
        .findFirst()
        .map(
            column ->
                "column %s is stored as %s, which Trino 434 cannot read as Iceberg's %s"
                    .formatted(
                        column.target().path(),
                        column.present().is(Stored.Trait.INT96) ? "INT96" : "Avro milliseconds",
                        column.target().type()));
  }

  /** What to say of the files that Iceberg gets as they are, given one of each shape. */
  public static List<Finding> findings(ConversionContext conversion, List<Inspected> samples) {
    List<Shape> shapes = samples.stream().map(sample -> requireNonNull(sample.shape())).toList();
    List<Finding> findings = new ArrayList<>();
    shapes.stream()
        .flatMap(shape -> trinos(shape, Match.of(conversion.target().row(), shape)).stream())
        .findFirst()
        .ifPresent(
            cause ->
                findings.add(
                    Finding.warning(
                        Code.TRINO_TIMESTAMPS,
                        "Trino's queries may fail, and Athena's, which derives from it: "
                            + cause
                            + ".",
                        "If either reads this table, convert it with --timestamps timestamp, which keeps Trino's type and copies no Parquet file, or with --conf calve.readers=trino --allow-rewrite.")));
    if (shapes.stream().anyMatch(shape -> shape.format() != SourceFormat.PARQUET)) {
      findings.add(
          Finding.info(
              Code.NOT_PARQUET,
              "The table keeps its ORC or Avro files. Snowflake reads only Iceberg tables of Parquet.",
              "If Snowflake is to read it, convert it with --conf calve.readers=snowflake --allow-rewrite."));
    }
    return findings;
  }
}
