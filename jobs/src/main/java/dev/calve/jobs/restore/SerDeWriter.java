package dev.calve.jobs.restore;

import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Layout;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.HiveValues;
import dev.calve.jobs.source.OpenXJson;
import dev.calve.jobs.source.SerDes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.io.HiveFileFormatUtils;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.Serializer;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes a file through the table's SerDe and OutputFormat, where Spark's writers cannot. */
final class SerDeWriter extends OutputWriter {
  private final HiveType row;
  private final StructType schema;
  private final ObjectInspector inspector;
  private final Serializer serializer;
  private final FileSinkOperator.RecordWriter out;
  private final String path;

  /** Spark has no unions, and OpenX's own SerDe does not write every type. */
  static boolean neededFor(Source source) {
    return source.hasUnions() || source.table().layout().serde().equals(OpenXJson.STANDS_FOR);
  }

  SerDeWriter(ConversionContext conversion, StructType schema, String path) throws IOException {
    this.row = conversion.target().row().declared();
    this.schema = schema;
    this.path = path;
    Source source = conversion.source();
    Layout layout = source.table().layout();
    JobConf job = new JobConf(conversion.environment().hadoop());
    inspector = TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(HiveValues.typeInfo(row));
    TableDesc table =
        new TableDesc(
            SerDes.load(layout.inputFormat()).asSubclass(InputFormat.class),
            SerDes.load(layout.outputFormat()),
            SerDes.properties(source, layout));
    try {
      serializer = (Serializer) SerDes.deserializer(job, source, layout);
      out =
          HiveFileFormatUtils.getHiveRecordWriter(
              job,
              table,
              serializer.getSerializedClass(),
              new FileSinkDesc(),
              new Path(path),
              Reporter.NULL);
    } catch (SerDeException | HiveException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void write(InternalRow values) {
    try {
      out.write(serializer.serialize(hives(values, row, schema), inspector));
    } catch (IOException | SerDeException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A value of Spark's as Hive's standard Java inspectors take it. */
  private static @Nullable Object hives(@Nullable Object value, HiveType declared, DataType type) {
    if (value == null) {
      return null;
    }
    return switch (declared.kind()) {
      case STRUCT -> struct((InternalRow) value, declared, (StructType) type);
      case LIST ->
          list(
              (ArrayData) value, declared.fields().get(0).type(), ((ArrayType) type).elementType());
      case MAP -> {
        List<@Nullable Object> keys =
            list(
                ((MapData) value).keyArray(),
                declared.fields().get(0).type(),
                ((MapType) type).keyType());
        List<@Nullable Object> values =
            list(
                ((MapData) value).valueArray(),
                declared.fields().get(1).type(),
                ((MapType) type).valueType());
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        IntStream.range(0, keys.size())
            .forEach(entry -> map.put(keys.get(entry), values.get(entry)));
        yield map;
      }
      case TINYINT -> ((Number) value).byteValue();
      case SMALLINT -> ((Number) value).shortValue();
      case STRING -> value.toString();
      case CHAR -> new HiveChar(value.toString(), declared.size());
      case VARCHAR -> new HiveVarchar(value.toString(), declared.size());
      case DECIMAL -> HiveDecimal.create(((Decimal) value).toJavaBigDecimal());
      case DATE -> DateTimeUtils.toJavaDate((Integer) value);
      case TIMESTAMP -> DateTimeUtils.toJavaTimestamp((Long) value);
      default -> value;
    };
  }

  private static @Nullable Object struct(InternalRow struct, HiveType declared, StructType type) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < type.size(); i++) {
      DataType field = type.fields()[i].dataType();
      values.add(
          struct.isNullAt(i)
              ? null
              : hives(struct.get(i, field), declared.fields().get(i).type(), field));
    }
    if (!declared.declaredAsUnion()) {
      return values;
    }
    // Reading the file back shows any value that no union can hold.
    return values.get(0) instanceof Byte tag && tag >= 0 && tag + 1 < values.size()
        ? new StandardUnionObjectInspector.StandardUnion(tag, values.get(tag + 1))
        : null;
  }

  private static List<@Nullable Object> list(ArrayData array, HiveType declared, DataType type) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < array.numElements(); i++) {
      values.add(array.isNullAt(i) ? null : hives(array.get(i, type), declared, type));
    }
    return values;
  }

  @Override
  public void close() {
    try {
      out.close(false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String path() {
    return path;
  }
}
