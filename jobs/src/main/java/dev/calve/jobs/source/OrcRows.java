package dev.calve.jobs.source;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.HiveType;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.OrcFooter;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.shape.Stored;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.jspecify.annotations.Nullable;

/** Reads ORC with the library that Hive and Spark both use, which also converts retyped columns. */
final class OrcRows implements SourceRows {
  private interface Getter {
    @Nullable Object get(ColumnVector vector, int row);
  }

  private static final long FIRST_GREGORIAN_MICROS =
      TimeUnit.DAYS.toMicros(Times.FIRST_GREGORIAN_DAY);
  private static final String JULIAN =
      "holds old dates, which ORC's readers convert between calendars";

  private final Reader file;
  private final RecordReader rows;
  private final VectorizedRowBatch batch;
  private final Coercion coercion;
  private final List<Match> columns;
  private final List<Getter> getters;
  private final boolean events;
  private int position;

  OrcRows(
      WorkerEnvironment environment,
      SourceFile source,
      Shape shape,
      Target row,
      Target wanted,
      Coercion coercion)
      throws IOException {
    this.coercion = coercion;
    events = shape.row().is(Stored.Trait.EVENT);
    file = OrcFooter.open(environment, source);
    try {
      TypeDescription stored = events ? OrcFooter.rowOfEvents(file.getSchema()) : file.getSchema();
      TypeDescription schema = readAs(stored, Match.of(row, shape));
      TypeDescription whole = events ? eventsOf(schema) : schema;
      List<TypeDescription> types = schema.getChildren();
      columns =
          InternalValues.wanted(
              Match.of(row, OrcFooter.stored("", schema), shape.byPosition()), wanted);
      getters = columns.stream().map(this::getter).toList();
      boolean[] include = new boolean[whole.getMaximumId() + 1];
      Arrays.fill(include, 0, types.get(0).getId(), true);
      columns.stream()
          .filter(column -> column.stored() != null)
          .map(column -> types.get(column.ordinal()))
          .forEach(type -> Arrays.fill(include, type.getId(), type.getMaximumId() + 1, true));
      rows = file.rows(file.options().schema(whole).include(include));
      batch = whole.createRowBatch();
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public @Nullable InternalRow next() throws IOException {
    if (position == batch.size) {
      position = 0;
      if (!rows.nextBatch(batch)) {
        return null;
      }
    }
    ColumnVector[] vectors =
        events ? ((StructColumnVector) batch.cols[batch.numCols - 1]).fields : batch.cols;
    return struct(vectors, position++, columns, getters);
  }

  @Override
  public void close() throws IOException {
    try (file) {
      rows.close();
    }
  }

  private static TypeDescription eventsOf(TypeDescription row) {
    return TypeDescription.fromString(
            "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint>")
        .addField("row", row);
  }

  /** The file's schema with the declared types, so that the library converts what was retyped. */
  private static TypeDescription readAs(TypeDescription type, Match match) {
    if (type.getCategory().isPrimitive()) {
      return declared(type, match);
    }
    List<TypeDescription> children =
        type.getChildren().stream()
            .map(TypeDescription::clone)
            .collect(Collectors.toCollection(ArrayList::new));
    int tags = type.getCategory() == TypeDescription.Category.UNION ? 1 : 0;
    for (Match child : match.children()) {
      int place = child.ordinal() - tags;
      if (place >= 0) {
        children.set(place, readAs(type.getChildren().get(place), child));
      }
    }
    return switch (type.getCategory()) {
      case LIST -> TypeDescription.createList(children.get(0));
      case MAP -> TypeDescription.createMap(children.get(0), children.get(1));
      case UNION ->
          children.stream().reduce(TypeDescription.createUnion(), TypeDescription::addUnionChild);
      default -> {
        TypeDescription struct = TypeDescription.createStruct();
        for (int i = 0; i < children.size(); i++) {
          struct.addField(type.getFieldNames().get(i), children.get(i));
        }
        yield struct;
      }
    };
  }

  private static TypeDescription declared(TypeDescription type, Match match) {
    HiveType declared = match.target().declared();
    Stored.Kind kind = match.present().kind();
    return switch (declared.kind()) {
      case STRING, CHAR, VARCHAR ->
          kind == Stored.Kind.STRING ? type.clone() : TypeDescription.createString();
      case TIMESTAMP, INSTANT ->
          kind == Stored.Kind.TIMESTAMP ? type.clone() : TypeDescription.createTimestamp();
      // Spark stores its TIMESTAMP_NTZ as a count of microseconds.
      case WALL_CLOCK -> type.clone();
      default -> TypeDescription.fromString(declared.text());
    };
  }

  private static InternalRow struct(
      ColumnVector[] vectors, int row, List<Match> fields, List<Getter> getters) {
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      int ordinal = fields.get(i).ordinal();
      values[i] = ordinal < 0 ? null : value(vectors[ordinal], row, getters.get(i));
    }
    return new GenericInternalRow(values);
  }

  private static InternalRow union(
      UnionColumnVector union, int row, List<Match> fields, List<Getter> getters) {
    int tag = union.tags[row];
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      if (fields.get(i).ordinal() == 0) {
        values[i] = tag;
      } else if (fields.get(i).ordinal() == tag + 1) {
        values[i] = value(union.fields[tag], row, getters.get(i));
      }
    }
    return new GenericInternalRow(values);
  }

  private static @Nullable Object value(ColumnVector vector, int row, Getter getter) {
    int index = vector.isRepeating ? 0 : row;
    return !vector.noNulls && vector.isNull[index] ? null : getter.get(vector, index);
  }

  private static ArrayData array(ColumnVector vector, long offset, long length, Getter getter) {
    @Nullable Object[] values = new Object[Math.toIntExact(length)];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(vector, (int) offset + i, getter);
    }
    return new GenericArrayData(values);
  }

  private Getter getter(Match match) {
    if (match.stored() == null) {
      return (vector, row) -> null;
    }
    List<Getter> parts = match.children().stream().map(this::getter).toList();
    if (match.present().is(Stored.Trait.UNION)) {
      return (vector, row) -> union((UnionColumnVector) vector, row, match.children(), parts);
    }
    return switch (match.present().kind()) {
      case STRUCT ->
          (vector, row) ->
              struct(((StructColumnVector) vector).fields, row, match.children(), parts);
      case LIST ->
          (vector, row) -> {
            ListColumnVector list = (ListColumnVector) vector;
            return array(list.child, list.offsets[row], list.lengths[row], parts.get(0));
          };
      case MAP ->
          (vector, row) -> {
            MapColumnVector map = (MapColumnVector) vector;
            return new ArrayBasedMapData(
                array(map.keys, map.offsets[row], map.lengths[row], parts.get(0)),
                array(map.values, map.offsets[row], map.lengths[row], parts.get(1)));
          };
      default -> leaf(match.present(), match.target());
    };
  }

  private Getter leaf(Stored stored, Target target) {
    if (target.declared().kind() == HiveType.Kind.WALL_CLOCK && stored.kind() == Stored.Kind.LONG) {
      return (vector, row) -> ((LongColumnVector) vector).vector[row];
    }
    Function<Object, @Nullable Object> coerce = coercion.of(stored, target);
    return switch (stored.kind()) {
      case BOOLEAN -> (vector, row) -> coerce.apply(((LongColumnVector) vector).vector[row] != 0);
      case INT, LONG -> (vector, row) -> coerce.apply(((LongColumnVector) vector).vector[row]);
      case FLOAT, DOUBLE ->
          (vector, row) -> coerce.apply(((DoubleColumnVector) vector).vector[row]);
      case DECIMAL ->
          (vector, row) ->
              coerce.apply(
                  ((DecimalColumnVector) vector).vector[row].getHiveDecimal().bigDecimalValue());
      case DATE ->
          (vector, row) -> {
            long days = ((LongColumnVector) vector).vector[row];
            if (days < Times.FIRST_GREGORIAN_DAY) {
              coercion.remark(Code.LEGACY_CALENDAR, target, JULIAN);
            }
            return coerce.apply(days);
          };
      case TIMESTAMP ->
          (vector, row) -> {
            TimestampColumnVector times = (TimestampColumnVector) vector;
            long micros =
                Math.floorDiv(times.time[row], 1000) * 1_000_000
                    + coercion.micros(target, times.nanos[row]);
            if (micros < FIRST_GREGORIAN_MICROS) {
              coercion.remark(Code.LEGACY_CALENDAR, target, JULIAN);
            }
            return coerce.apply(micros);
          };
      default ->
          (vector, row) -> {
            BytesColumnVector bytes = (BytesColumnVector) vector;
            int length = bytes.length[row];
            return coerce.apply(
                length == 0
                    ? new byte[0]
                    : Arrays.copyOfRange(
                        bytes.vector[row], bytes.start[row], bytes.start[row] + length));
          };
    };
  }
}
