package dev.calve.jobs.inspect;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.settings.CalveSettings;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.source.ConversionContext;
import java.util.Optional;
import java.util.stream.Stream;

/** Timestamps that Iceberg's own readers read and Trino's Iceberg connector refuses. */
public final class TrinoLimits {

  private TrinoLimits() {}

  /** Whether the user wants such files rewritten. */
  static boolean apply(ConversionContext conversion) {
    return CalveSettings.READERS.find(conversion.environment().conf()).isPresent();
  }

  static Optional<String> cause(Shape shape, Match row) {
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

  /** A warning, if any of these referenced files is such a one. */
  public static Optional<Finding> warning(ConversionContext conversion, Stream<Inspected> samples) {
    return samples
        .map(sample -> requireNonNull(sample.shape()))
        .flatMap(shape -> cause(shape, Match.of(conversion.target().row(), shape)).stream())
        .findFirst()
        .map(
            cause ->
                Finding.warning(
                    Code.TRINO_TIMESTAMPS,
                    "Trino's queries may fail: " + cause + ".",
                    "If Trino reads this table, convert it with --timestamps timestamp, which keeps Trino's type and copies no Parquet file, or with --conf calve.readers=trino --allow-rewrite."));
  }
}
