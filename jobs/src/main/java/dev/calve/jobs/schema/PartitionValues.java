package dev.calve.jobs.schema;

import dev.calve.core.table.Partition;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Turns the catalog's text into typed partition values, by the cast that Spark applies to it. */
public final class PartitionValues {
  private final TargetSchema target;
  private final ZoneId zone;
  private final PartitionData template;

  public PartitionValues(TargetSchema target, ZoneId zone) {
    this.target = target;
    this.zone = zone;
    this.template = new PartitionData(target.spec().partitionType());
  }

  public StructLike tuple(List<String> values) {
    PartitionData tuple = template.copy();
    for (int i = 0; i < tuple.size(); i++) {
      tuple.set(i, parse(target.partitionColumns().get(i), values.get(i)));
    }
    return tuple;
  }

  /** Values as the catalog spells them, each in one way only. */
  public List<String> texts(StructLike tuple) {
    List<Target> keys = target.partitionColumns();
    return texts(
        new GenericInternalRow(
            IntStream.range(0, keys.size())
                .mapToObj(
                    i -> SparkUtil.internalToSpark(keys.get(i).type(), tuple.get(i, Object.class)))
                .toArray()));
  }

  public List<String> texts(InternalRow values) {
    List<String> texts = new ArrayList<>();
    for (Target key : target.partitionColumns()) {
      DataType type = SparkSchemaUtil.convert(key.type());
      Object value = values.get(texts.size(), type);
      texts.add(
          value == null
              ? Partition.NULL_VALUE
              : String.valueOf(cast(new Literal(value, type), DataTypes.StringType)));
    }
    return texts;
  }

  /** What is wrong with a value that is not of its column's type, and so reads as null. */
  public Optional<String> invalid(List<String> values) {
    for (int i = 0; i < values.size(); i++) {
      Target column = target.partitionColumns().get(i);
      String text = values.get(i);
      if (!text.equals(Partition.NULL_VALUE) && parse(column, text) == null) {
        return Optional.of(
            "'%s' is no %s for %s".formatted(text, column.declared().text(), column.name()));
      }
    }
    return Optional.empty();
  }

  private @Nullable Object parse(Target column, String text) {
    if (text.equals(Partition.NULL_VALUE)) {
      return null;
    }
    return switch (column.declared().kind()) {
      case STRING, VARCHAR -> text;
      case CHAR -> UTF8String.fromString(text).trimRight().toString();
      case BINARY -> ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
      case TINYINT ->
          cast(text, DataTypes.ByteType) instanceof Number number ? number.intValue() : null;
      case SMALLINT ->
          cast(text, DataTypes.ShortType) instanceof Number number ? number.intValue() : null;
      case DECIMAL ->
          cast(text, SparkSchemaUtil.convert(column.type())) instanceof Decimal decimal
              ? decimal
                  .toJavaBigDecimal()
                  .setScale(column.declared().scale(), RoundingMode.UNNECESSARY)
              : null;
      default -> cast(text, SparkSchemaUtil.convert(column.type()));
    };
  }

  private @Nullable Object cast(String text, DataType type) {
    return cast(new Literal(UTF8String.fromString(text), DataTypes.StringType), type);
  }

  private @Nullable Object cast(Literal literal, DataType type) {
    return new Cast(literal, type, Option.apply(zone.getId()), EvalMode.LEGACY())
        .eval(InternalRow.empty());
  }
}
