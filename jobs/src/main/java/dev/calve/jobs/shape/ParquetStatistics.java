package dev.calve.jobs.shape;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Joins a column's statistics over the row groups. Parquet's library has already dropped those that
 * old writers are known to have sorted wrongly, and those that hold NaN.
 */
record ParquetStatistics(boolean trusted, boolean showsNan, boolean hidesNulls) {
  /** The writers whose statistics are known to be right. Any other's are left out. */
  private static final Pattern TRUSTED =
      Pattern.compile(
          "parquet-mr.*|parquet-cpp-arrow version ([6-9]|\\d\\d+)\\..*|impala version ([3-9]|\\d\\d+)\\..*");

  /** From 1.10 to 1.15 a NaN became the maximum. Other writers skip it, which hides it. */
  private static final Pattern SHOWS_NAN = Pattern.compile("parquet-mr version 1\\.1[0-5]\\..*");

  static ParquetStatistics from(String writer) {
    boolean trusted = TRUSTED.matcher(writer).matches();
    // Before version 6, Arrow counted no nulls in a column that it wrote from a dictionary.
    return new ParquetStatistics(
        trusted, SHOWS_NAN.matcher(writer).matches(), !trusted && writer.startsWith("parquet-cpp"));
  }

  Statistics of(List<ColumnChunkMetaData> chunks) {
    PrimitiveType type = chunks.get(0).getPrimitiveType();
    Comparator<Object> order = type.comparator();
    long bytes = 0;
    long nulls = 0;
    boolean counted = true;
    boolean bounded = type.getPrimitiveTypeName() != PrimitiveTypeName.INT96;
    Object lower = null;
    Object upper = null;
    for (ColumnChunkMetaData chunk : chunks) {
      bytes += chunk.getTotalSize();
      org.apache.parquet.column.statistics.Statistics<?> own = chunk.getStatistics();
      if (own == null) {
        counted = false;
        bounded = false;
        continue;
      }
      counted &= own.isNumNullsSet();
      nulls += own.getNumNulls();
      if (own.hasNonNullValue()) {
        lower =
            lower == null || order.compare(own.genericGetMin(), lower) < 0
                ? own.genericGetMin()
                : lower;
        upper =
            upper == null || order.compare(own.genericGetMax(), upper) > 0
                ? own.genericGetMax()
                : upper;
      } else {
        bounded &= own.getNumNulls() == chunk.getValueCount();
      }
    }
    if (!trusted) {
      boolean doubted =
          hidesNulls
              && type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY
              && chunks.stream().anyMatch(ColumnChunkMetaData::hasDictionaryPage)
              && counted
              && nulls == 0;
      return new Statistics(bytes, null, null, null, null, doubted);
    }
    Object low = bounded && lower != null ? value(type, lower) : null;
    Object high = bounded && upper != null ? value(type, upper) : null;
    // Spark sorts NaN above everything, so an upper bound that hides one would lose rows.
    if ((high instanceof Float || high instanceof Double) && !showsNan) {
      high = null;
    }
    return new Statistics(
        bytes,
        counted ? nulls : null,
        low,
        high,
        low instanceof Number number ? number.longValue() : null,
        false);
  }

  private static @Nullable Object value(PrimitiveType type, Object stored) {
    LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
    if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
      if (stored instanceof Binary binary) {
        return binary.length() == 0
            ? null
            : new BigDecimal(new BigInteger(binary.getBytes()), decimal.getScale());
      }
      return BigDecimal.valueOf(((Number) stored).longValue(), decimal.getScale());
    }
    if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
      long time = (Long) stored;
      return switch (timestamp.getUnit()) {
        case MILLIS -> TimeUnit.MILLISECONDS.toMicros(time);
        case MICROS -> time;
        case NANOS -> Math.floorDiv(time, 1000);
      };
    }
    return stored instanceof Binary binary ? binary.getBytes() : stored;
  }
}
