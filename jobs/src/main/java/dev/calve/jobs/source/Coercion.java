package dev.calve.jobs.source;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.HiveType;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.shape.Stored.Kind;
import dev.calve.jobs.shape.Stored.Trait;
import dev.calve.jobs.shape.Timekeeping;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stored value into the value that Hive shows for its declared type.
 *
 * <p>A stored value is a {@code Boolean}, a {@code Number} (days for a date, microseconds for a
 * timestamp, a {@code BigDecimal} for a decimal) or a {@code byte[]}, and is never null.
 */
final class Coercion {
  private final Consumer<FileProblem> remarks;
  private final Times times;

  Coercion(ConversionContext conversion, Timekeeping clock, Consumer<FileProblem> remarks) {
    this.remarks = remarks;
    this.times = new Times(conversion.options(), clock);
  }

  void remark(FileProblem problem) {
    remarks.accept(problem);
  }

  void remark(Code code, Target column, String cause) {
    remark(new FileProblem(code, "column " + column.path() + " " + cause));
  }

  /** Drops the digits that Iceberg's microseconds have no room for, and says so. */
  long micros(Target column, long nanos) {
    if (nanos % 1000 != 0) {
      remark(Code.TIMESTAMP_PRECISION, column, "has nanoseconds");
    }
    return Math.floorDiv(nanos, 1000);
  }

  Function<Object, @Nullable Object> of(Stored stored, Target target) {
    Kind kind = stored.kind();
    boolean integer =
        kind == Kind.INT
            || kind == Kind.LONG
            || (kind == Kind.DECIMAL && stored.precision() > 0 && stored.scale() == 0);
    boolean number = integer || kind == Kind.FLOAT || kind == Kind.DOUBLE || kind == Kind.DECIMAL;
    boolean bytes = kind == Kind.STRING || kind == Kind.BINARY;
    Function<Object, @Nullable Object> coercion =
        switch (target.declared().kind()) {
          case BOOLEAN -> kind == Kind.BOOLEAN ? value -> value : null;
          case TINYINT ->
              integer ? value -> (int) within(target, value, Byte.MIN_VALUE, Byte.MAX_VALUE) : null;
          case SMALLINT ->
              integer
                  ? value -> (int) within(target, value, Short.MIN_VALUE, Short.MAX_VALUE)
                  : null;
          case INT ->
              integer
                  ? value -> (int) within(target, value, Integer.MIN_VALUE, Integer.MAX_VALUE)
                  : null;
          case BIGINT ->
              integer ? value -> within(target, value, Long.MIN_VALUE, Long.MAX_VALUE) : null;
          case FLOAT -> number ? value -> ((Number) value).floatValue() : null;
          case DOUBLE -> number ? value -> ((Number) value).doubleValue() : null;
          case DECIMAL -> number ? value -> decimal(target, (Number) value) : null;
          case STRING, VARCHAR -> bytes || integer ? Coercion::text : null;
          case CHAR -> bytes ? value -> unpadded(target, text(value)) : null;
          case BINARY -> bytes ? value -> value : null;
          case DATE ->
              kind == Kind.DATE
                  ? value -> times.date(target, ((Number) value).intValue(), this)
                  : null;
          case TIMESTAMP, WALL_CLOCK, INSTANT ->
              kind == Kind.TIMESTAMP ? times.timestamp(stored, target, this) : null;
          case LIST, MAP, STRUCT, UNSUPPORTED -> null;
        };
    if (coercion == null) {
      throw new FileProblem(Code.UNREADABLE_VALUE, Match.mismatch(target, stored)).rejection();
    }
    boolean padded = stored.is(Trait.CHAR) && target.declared().kind() != HiveType.Kind.CHAR;
    return padded ? value -> unpadded(target, text(value)) : coercion;
  }

  /** Engines disagree on a number that does not fit: one wraps it, another gives null. */
  private static long within(Target column, Object value, long least, long most) {
    long number = ((Number) value).longValue();
    if (number < least
        || number > most
        || (value instanceof BigDecimal unsigned && unsigned.toBigInteger().bitLength() > 63)) {
      throw tooLarge(column, value);
    }
    return number;
  }

  private static FileRejectedException tooLarge(Target column, Object value) {
    return new FileProblem(
            Code.UNREADABLE_VALUE,
            "column %s holds %s, which does not fit its type %s"
                .formatted(column.path(), value, column.declared().text()))
        .rejection();
  }

  private static Decimal decimal(Target column, Number value) {
    if ((value instanceof Float || value instanceof Double)
        && !Double.isFinite(value.doubleValue())) {
      throw tooLarge(column, value);
    }
    HiveType type = column.declared();
    BigDecimal scaled =
        (value instanceof BigDecimal exact ? exact : new BigDecimal(value.toString()))
            .setScale(type.scale(), RoundingMode.HALF_UP);
    if (scaled.precision() > type.size()) {
      throw tooLarge(column, value);
    }
    return Decimal.apply(scaled, type.size(), type.scale());
  }

  private static UTF8String text(Object value) {
    return value instanceof byte[] bytes
        ? UTF8String.fromBytes(bytes)
        : UTF8String.fromString(value.toString());
  }

  /**
   * Hive compares a CHAR without its padding. Iceberg has only strings, so the padding has to go.
   */
  private UTF8String unpadded(Target column, UTF8String text) {
    UTF8String trimmed = text.trimRight();
    if (trimmed.numBytes() != text.numBytes()) {
      remark(
          Code.CHAR_PADDING, column, "is padded with spaces, which filters would no longer ignore");
    }
    return trimmed;
  }
}
