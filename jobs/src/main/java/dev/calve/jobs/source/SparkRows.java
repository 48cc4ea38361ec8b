package dev.calve.jobs.source;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Calendar;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.shape.Stored.Kind;
import dev.calve.jobs.shape.Stored.Trait;
import dev.calve.jobs.shape.Timekeeping;
import dev.calve.jobs.source.InternalValues.Getter;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one of Spark's readers gives in the table's declared types. Only what the plan
 * announces is done to them: small integers widen, CHAR loses its padding, and timestamps move to
 * the chosen zone.
 */
final class SparkRows implements SourceRows {
  private final SourceRows rows;
  private final Function<InternalRow, InternalRow> convert;

  SparkRows(
      SourceRows rows,
      ConversionContext conversion,
      Shape shape,
      Target columns,
      Consumer<FileProblem> remarks) {
    this.rows = rows;
    Target row = conversion.target().row();
    // Spark has already converted between the calendars.
    Timekeeping clock =
        new Timekeeping(
            Calendar.GREGORIAN,
            Calendar.GREGORIAN,
            null,
            conversion.source().provider() == null || shape.format() == SourceFormat.PARQUET
                ? shape.clock().writerZone()
                : null,
            true);
    Coercion coercion = new Coercion(conversion, clock, remarks);
    Map<Integer, Stored> inFile = new HashMap<>();
    if (shape.format() == SourceFormat.PARQUET || shape.format() == SourceFormat.ORC) {
      Match.of(row, shape)
          .found()
          .forEach(match -> inFile.put(match.target().id(), match.present()));
    }
    convert =
        InternalValues.row(
            InternalValues.wanted(Match.of(row, shown(row, inFile, shape.format()), true), columns),
            fields -> fields.stream().mapToInt(Match::ordinal).toArray(),
            leaf -> leaf(leaf, coercion));
  }

  @Override
  public @Nullable InternalRow next() throws IOException {
    InternalRow row = rows.next();
    return row == null ? null : convert.apply(row);
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }

  private static Getter leaf(Match match, Coercion coercion) {
    Function<Object, @Nullable Object> coerce = coercion.of(match.present(), match.target());
    DataType type = SparkFormat.type(match.target().declared());
    return (from, ordinal) -> {
      Object value = from.get(ordinal, type);
      if (value instanceof Number number && Times.old(match.present(), number.longValue())) {
        coercion.remark(
            Code.LEGACY_CALENDAR,
            match.target(),
            "holds old dates, which Spark converts between calendars");
      }
      return coerce.apply(
          value instanceof UTF8String text
              ? text.getBytes()
              : value instanceof Decimal decimal ? decimal.toJavaBigDecimal() : value);
    };
  }

  /** A column as Spark shows it. */
  private static Stored shown(Target target, Map<Integer, Stored> inFile, SourceFormat format) {
    Type.TypeID type = target.type().typeId();
    Stored shown =
        Stored.nested(
            target.name(),
            type == Type.TypeID.INTEGER ? Kind.INT : Kind.valueOf(type.name()),
            target.children().stream().map(child -> shown(child, inFile, format)).toList());
    Stored stored = inFile.get(target.id());
    if (stored != null && stored.is(Trait.CHAR) && type == Type.TypeID.STRING) {
      return shown.with(Trait.CHAR);
    }
    boolean wallClock =
        (stored != null && stored.kind() == Kind.TIMESTAMP)
            ? stored.is(Trait.WALL_CLOCK)
            : (target.declared().kind() == HiveType.Kind.WALL_CLOCK || !format.holdsInstants());
    return wallClock ? shown.with(Trait.WALL_CLOCK) : shown;
  }
}
