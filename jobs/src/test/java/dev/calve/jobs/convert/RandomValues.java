package dev.calve.jobs.convert;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import scala.collection.JavaConverters;

/** Seeded types and values, with a liking for the edges. */
record RandomValues(Random random) {
  private static final List<DataType> KEYS =
      List.of(
          DataTypes.StringType,
          DataTypes.IntegerType,
          DataTypes.DateType,
          DataTypes.BooleanType,
          DataTypes.createDecimalType(6, 2));
  private static final List<DataType> PRIMITIVES =
      List.of(
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.StringType,
          DataTypes.BinaryType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.createDecimalType(7, 3),
          DataTypes.createDecimalType(18, 0),
          DataTypes.createDecimalType(38, 10));

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  DataType key() {
    return oneOf(KEYS);
  }

  StructType struct(int fields, int depth) {
    StructType struct = new StructType();
    for (int i = 0; i < fields; i++) {
      struct = struct.add(oneOf(List.of("col", "camelCase", "UPPER_")) + i, type(depth));
    }
    return struct;
  }

  private DataType type(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(9)) {
      case 0 -> DataTypes.createArrayType(type(depth - 1));
      case 1 -> DataTypes.createMapType(DataTypes.StringType, type(depth - 1));
      case 2 -> struct(1 + random.nextInt(3), depth - 1);
      default -> oneOf(PRIMITIVES);
    };
  }

  Row row(StructType struct) {
    return RowFactory.create(
        Arrays.stream(struct.fields()).map(field -> value(field.dataType())).toArray());
  }

  Object value(DataType type) {
    if (random.nextInt(6) == 0) {
      return null;
    }
    if (type instanceof StructType struct) {
      return row(struct);
    }
    if (type instanceof ArrayType array) {
      return Stream.generate(() -> value(array.elementType())).limit(random.nextInt(3)).toArray();
    }
    if (type instanceof MapType map) {
      return JavaConverters.mapAsScalaMap(
          random.nextBoolean()
              ? Map.of()
              : Collections.singletonMap("k" + random.nextInt(9), value(map.valueType())));
    }
    if (type instanceof DecimalType decimal) {
      BigInteger digits =
          new BigInteger(130, random)
              .mod(BigInteger.TEN.pow(1 + random.nextInt(decimal.precision())));
      return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale());
    }
    return switch (type.typeName()) {
      case "boolean" -> random.nextBoolean();
      case "byte" -> (byte) random.nextInt();
      case "short" -> (short) random.nextInt();
      case "integer" -> oneOf(List.of(Integer.MIN_VALUE, 0, random.nextInt()));
      case "long" -> oneOf(List.of(Long.MAX_VALUE, -1L, random.nextLong()));
      case "float" ->
          oneOf(
              List.of(
                  Float.NaN, Float.NEGATIVE_INFINITY, 0f, random.nextFloat(), -random.nextFloat()));
      case "double" ->
          oneOf(List.of(Double.NaN, Double.MIN_VALUE, 0d, random.nextGaussian(), 1e300));
      case "string" ->
          oneOf(
              List.of("a/b=c%", " padded ", "é€😀".repeat(9), "\uffff", "z" + random.nextInt(99)));
      case "binary" -> new BigInteger(random.nextInt(200), random).toByteArray();
      case "date" ->
          random.nextInt(20) == 0
              ? LocalDate.of(1, 1, 1)
              : LocalDate.ofEpochDay(random.nextInt(40_000) - 10_000);
      default -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(1000) * 1_000_000L);
    };
  }
}
