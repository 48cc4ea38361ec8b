package dev.calve.jobs.source;

import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.shape.Stored.Trait;
import dev.calve.jobs.source.InternalValues.Getter;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.io.InputFile;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.api.InitContext;
import org.apache.parquet.hadoop.api.ReadSupport.ReadContext;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Reads Parquet with Spark's own reader, in the file's own types, and then coerces as Hive does.
 * Hive 2's SerDe cannot read much of what Spark and Trino write into its tables.
 */
final class ParquetRows implements SourceRows {
  private static final RebaseSpec AS_STORED =
      new RebaseSpec(LegacyBehaviorPolicy.CORRECTED(), Option.empty());
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

  private final ParquetFileReader file;
  private final MessageColumnIO columnIo;
  private final RecordMaterializer<InternalRow> materializer;
  private final Function<InternalRow, InternalRow> convert;
  private @Nullable RecordReader<InternalRow> group;
  private long left;

  ParquetRows(
      WorkerEnvironment environment,
      SourceFile source,
      Match row,
      Target columns,
      Coercion coercion)
      throws IOException {
    List<Match> wanted = InternalValues.wanted(row, columns);
    convert = InternalValues.row(wanted, ParquetRows::places, leaf -> leaf(leaf, coercion));

    Configuration conf = new Configuration(false);
    conf.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), struct(wanted, List.of()).json());
    conf.setBoolean("spark.sql.caseSensitive", true);
    conf.setBoolean("spark.sql.parquet.binaryAsString", false);
    conf.setBoolean("spark.sql.parquet.int96AsTimestamp", true);
    conf.setBoolean("spark.sql.parquet.inferTimestampNTZ.enabled", false);
    conf.setBoolean("spark.sql.legacy.parquet.nanosAsLong", true);
    conf.setBoolean("spark.sql.optimizer.nestedSchemaPruning.enabled", true);

    InputFile input = environment.storage().io().newInputFile(source.location(), source.size());
    file =
        new ParquetFileReader(
            new ParquetInput(input),
            HadoopReadOptions.builder(environment.hadoop()).usePageChecksumVerification().build());
    try {
      FileMetaData meta = file.getFileMetaData();
      ParquetReadSupport support =
          new ParquetReadSupport(Option.empty(), false, AS_STORED, AS_STORED);
      ReadContext context = support.init(new InitContext(conf, Map.of(), meta.getSchema()));
      materializer =
          support.prepareForRead(conf, meta.getKeyValueMetaData(), meta.getSchema(), context);
      file.setRequestedSchema(context.getRequestedSchema());
      columnIo =
          new ColumnIOFactory(meta.getCreatedBy())
              .getColumnIO(context.getRequestedSchema(), meta.getSchema(), true);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public @Nullable InternalRow next() throws IOException {
    while (group == null || left == 0) {
      PageReadStore pages = file.readNextRowGroup();
      if (pages == null) {
        return null;
      }
      left = pages.getRowCount();
      group = columnIo.getRecordReader(pages, materializer);
    }
    left--;
    return convert.apply(group.read());
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Spark is asked for the columns that the file has, in the table's order. */
  private static int[] places(List<Match> fields) {
    AtomicInteger next = new AtomicInteger();
    return fields.stream()
        .mapToInt(field -> field.stored() == null ? -1 : next.getAndIncrement())
        .toArray();
  }

  /** A struct none of whose fields is wanted still needs one, to tell whether it is null. */
  private static StructType struct(List<Match> fields, List<Stored> fallback) {
    StructType struct = new StructType();
    for (Match field : fields) {
      if (field.stored() != null) {
        struct = struct.add(field.present().name(), type(field.present(), field.children()));
      }
    }
    return struct.isEmpty() && !fallback.isEmpty()
        ? struct.add(fallback.get(0).name(), type(fallback.get(0), List.of()))
        : struct;
  }

  private static DataType part(Stored stored, List<Match> children, int index) {
    return type(
        stored.children().get(index),
        children.isEmpty() ? List.of() : children.get(index).children());
  }

  private static DataType type(Stored stored, List<Match> children) {
    return switch (stored.kind()) {
      case BOOLEAN -> DataTypes.BooleanType;
      case INT, DATE -> DataTypes.IntegerType;
      case LONG -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DECIMAL -> DataTypes.createDecimalType(stored.precision(), stored.scale());
      case STRING, BINARY, OTHER -> DataTypes.BinaryType;
      case TIMESTAMP -> stored.is(Trait.INT96) ? DataTypes.BinaryType : DataTypes.LongType;
      case LIST -> DataTypes.createArrayType(part(stored, children, 0));
      case MAP -> DataTypes.createMapType(part(stored, children, 0), part(stored, children, 1));
      case STRUCT -> struct(children, stored.children());
    };
  }

  private static Getter leaf(Match match, Coercion coercion) {
    Stored stored = match.present();
    Target target = match.target();
    Function<Object, @Nullable Object> coerce = coercion.of(stored, target);
    boolean unsigned = stored.is(Trait.UNSIGNED);
    return switch (stored.kind()) {
      case BOOLEAN -> (row, i) -> coerce.apply(row.getBoolean(i));
      case INT, DATE ->
          (row, i) ->
              coerce.apply(unsigned ? Integer.toUnsignedLong(row.getInt(i)) : (long) row.getInt(i));
      case LONG ->
          (row, i) ->
              coerce.apply(
                  unsigned
                      ? new BigDecimal(Long.toUnsignedString(row.getLong(i)))
                      : Long.valueOf(row.getLong(i)));
      case FLOAT -> (row, i) -> coerce.apply(row.getFloat(i));
      case DOUBLE -> (row, i) -> coerce.apply(row.getDouble(i));
      case DECIMAL ->
          (row, i) ->
              coerce.apply(
                  row.getDecimal(i, stored.precision(), stored.scale()).toJavaBigDecimal());
      case TIMESTAMP -> {
        if (stored.is(Trait.INT96)) {
          yield (row, i) -> {
            ByteBuffer bytes = ByteBuffer.wrap(row.getBinary(i)).order(ByteOrder.LITTLE_ENDIAN);
            long ofDay = coercion.micros(target, bytes.getLong());
            return coerce.apply((bytes.getInt() - JULIAN_DAY_OF_EPOCH) * MICROS_PER_DAY + ofDay);
          };
        }
        long factor = stored.is(Trait.MILLIS) ? 1000 : 1;
        yield stored.is(Trait.NANOS)
            ? (row, i) -> coerce.apply(coercion.micros(target, row.getLong(i)))
            : (row, i) -> coerce.apply(Math.multiplyExact(row.getLong(i), factor));
      }
      default -> (row, i) -> coerce.apply(row.getBinary(i));
    };
  }
}
