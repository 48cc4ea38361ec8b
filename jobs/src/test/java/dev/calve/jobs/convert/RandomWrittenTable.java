package dev.calve.jobs.convert;

import dev.calve.core.table.Partition;
import dev.calve.jobs.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A seeded table that Spark wrote, whose partitions come from different days of its schema. */
record RandomWrittenTable(RandomValues values) {
  Warehouse make(Path folder, String format, boolean dataSource) {
    Random random = values.random();
    StructType drawn = values.struct(2 + random.nextInt(5), 2);
    // Spark cannot read its own small integers back from Avro, nor Hive its microseconds.
    String json =
        format.equals("avro")
            ? drawn.json().replaceAll("\"(byte|short)\"", "\"integer\"")
            : drawn.json();
    boolean avroSerde = format.equals("avro") && !dataSource;
    if (avroSerde) {
      json = json.replace("\"timestamp\"", "\"long\"").replace("camelCase", "camelcase");
    }
    StructType columns = (StructType) DataType.fromJson(json);
    boolean defaulted = dataSource && !format.equals("avro") && random.nextInt(4) == 0;
    StructType declared =
        defaulted
            ? columns.add(
                "added",
                DataTypes.StringType,
                true,
                new MetadataBuilder().putString("EXISTS_DEFAULT", "'none'").build())
            : columns;
    StructType keys =
        random.nextInt(3) == 0 ? new StructType() : new StructType().add("p", values.key());
    Warehouse table =
        new Warehouse(folder, format, RandomTablesTest.ddl(declared), RandomTablesTest.ddl(keys));
    if (dataSource) {
      table.dataSource(format, declared.merge(keys, true));
      table.parameter("recursiveFileLookup", Boolean.toString(random.nextBoolean()));
      table.parameter("pathGlobFilter", values.oneOf(List.of("*", "part-00000*")));
    }
    boolean positional = format.equals("orc") && random.nextInt(5) == 0;
    if (positional) {
      table.parameter("orc.force.positional.evolution", "true");
    }
    // Spark's scan of a SerDe table shows a null string key as its marker, which Hive does not.
    Set<String> taken = new HashSet<>(avroSerde ? Set.of(Partition.NULL_VALUE) : Set.of());
    for (int number = 1 + random.nextInt(3); number > 0; number--) {
      String value =
          keys.isEmpty() ? "" : RandomTablesTest.text(values.value(keys.fields()[0].dataType()));
      if (keys.isEmpty()) {
        write(
            format,
            stored(columns, positional),
            table.whole().resolve(dataSource && random.nextInt(4) == 0 ? "below" : ""));
      } else if (taken.add(value)) {
        write(format, stored(columns, positional), table.partition("p" + number, value));
      }
    }
    return table;
  }

  /** The columns as one writer had them. */
  private StructType stored(StructType columns, boolean positional) {
    Random random = values.random();
    List<StructField> fields = new ArrayList<>(List.of(columns.fields()));
    int one = random.nextInt(fields.size());
    StructField field = fields.get(one);
    switch (random.nextInt(9)) {
      case 0 -> fields.remove(positional ? fields.size() - 1 : one);
      case 1 ->
          fields.set(one, renamed(field, field.name().toUpperCase(Locale.ROOT), field.dataType()));
      case 2 -> fields.set(one, renamed(field, "old_name", field.dataType()));
      case 3 -> Collections.rotate(fields, positional ? 0 : 1);
      case 4 -> fields.set(one, renamed(field, field.name(), narrower(field.dataType())));
      default -> {}
    }
    return new StructType(fields.toArray(StructField[]::new));
  }

  private static StructField renamed(StructField field, String name, DataType type) {
    return new StructField(name, type, true, field.metadata());
  }

  private DataType narrower(DataType type) {
    if (type instanceof StructType struct && struct.size() > 1) {
      return stored(struct, false);
    }
    return switch (type.typeName()) {
      case "long" -> DataTypes.IntegerType;
      case "double" -> DataTypes.FloatType;
      case "string" -> values.oneOf(List.of(DataTypes.IntegerType, DataTypes.BinaryType));
      case "decimal(18,0)" -> DataTypes.createDecimalType(9, 0);
      default -> type;
    };
  }

  private void write(String format, StructType stored, Path location) {
    SparkSession writer = Warehouse.SPARK;
    Map<String, String> settings =
        Map.of(
            "spark.sql.parquet.writeLegacyFormat", values.oneOf(List.of("true", "false")),
            "spark.sql.parquet.outputTimestampType",
                values.oneOf(List.of("INT96", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS")),
            "spark.sql.parquet.datetimeRebaseModeInWrite",
                values.oneOf(List.of("LEGACY", "CORRECTED")),
            "spark.sql.avro.datetimeRebaseModeInWrite",
                values.oneOf(List.of("LEGACY", "CORRECTED")));
    List<Row> rows =
        Stream.generate(() -> values.row(stored)).limit(1 + values.random().nextInt(20)).toList();
    settings.forEach(writer.conf()::set);
    try {
      writer
          .createDataFrame(rows, stored)
          .write()
          .mode("append")
          .format(format)
          .save(location.toString());
    } finally {
      settings.keySet().forEach(writer.conf()::unset);
    }
  }
}
