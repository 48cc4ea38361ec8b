package dev.calve.jobs.source;

import static java.util.Objects.requireNonNull;

import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.jobs.problem.FileProblem;
import io.starburst.openjson.JSONObject;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.SerDeStats;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;
import org.openx.data.jsonserde.JsonSerDe;

/**
 * OpenX's JSON SerDe on the Hive 2 that Spark ships. OpenX parses each line and applies the table's
 * options. Its dates and timestamps are Hive 3's classes, so it is asked for their text instead.
 */
public final class OpenXJson extends AbstractSerDe {
  public static final String STANDS_FOR = "org.openx.data.jsonserde.JsonSerDe";

  private static final Set<PrimitiveCategory> AS_TEXT =
      EnumSet.of(
          PrimitiveCategory.DATE,
          PrimitiveCategory.TIMESTAMP,
          PrimitiveCategory.CHAR,
          PrimitiveCategory.VARCHAR);

  private final JsonSerDe openX = new JsonSerDe();
  private Properties options = new Properties();
  private OpenXTimes times = OpenXTimes.of(null);
  private TypeInfo row = TypeInfoFactory.voidTypeInfo;

  @Override
  @SuppressWarnings("deprecation")
  public void initialize(@Nullable Configuration conf, Properties table) throws SerDeException {
    options = table;
    times = OpenXTimes.of(table.getProperty("timestamp.formats"));
    List<TypeInfo> types =
        TypeInfoUtils.getTypeInfosFromTypeString(table.getProperty("columns.types"));
    row =
        TypeInfoFactory.getStructTypeInfo(
            List.of(table.getProperty("columns").split(",", -1)), types);
    Properties textual = (Properties) table.clone();
    textual.remove("timestamp.formats");
    textual.setProperty(
        "columns.types",
        types.stream().map(type -> textual(type).getTypeName()).collect(Collectors.joining(",")));
    openX.initialize(conf, textual);
  }

  private static TypeInfo textual(TypeInfo type) {
    if (type instanceof ListTypeInfo list) {
      return TypeInfoFactory.getListTypeInfo(textual(list.getListElementTypeInfo()));
    }
    if (type instanceof MapTypeInfo map) {
      return TypeInfoFactory.getMapTypeInfo(
          textual(map.getMapKeyTypeInfo()), textual(map.getMapValueTypeInfo()));
    }
    if (type instanceof StructTypeInfo struct) {
      return TypeInfoFactory.getStructTypeInfo(
          struct.getAllStructFieldNames(),
          struct.getAllStructFieldTypeInfos().stream().map(OpenXJson::textual).toList());
    }
    if (type instanceof UnionTypeInfo union) {
      return TypeInfoFactory.getUnionTypeInfo(
          union.getAllUnionObjectTypeInfos().stream().map(OpenXJson::textual).toList());
    }
    return AS_TEXT.contains(((PrimitiveTypeInfo) type).getPrimitiveCategory())
        ? TypeInfoFactory.stringTypeInfo
        : type;
  }

  @Override
  public ObjectInspector getObjectInspector() {
    return TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(row);
  }

  @Override
  public Object deserialize(Writable line) throws SerDeException {
    try {
      Object values = read(openX.deserialize(line), openX.getObjectInspector(), row);
      // A line that holds no JSON reads as a row of nulls.
      return values != null
          ? values
          : Collections.nCopies(((StructTypeInfo) row).getAllStructFieldNames().size(), null);
    } catch (Error e) {
      // OpenX throws a bare Error for a value that is not of its column's kind.
      if (e.getClass() != Error.class) {
        throw e;
      }
      throw new SerDeException(e.getMessage());
    }
  }

  private @Nullable Object read(@Nullable Object json, ObjectInspector inspector, TypeInfo type) {
    if (json == null || json.equals(JSONObject.NULL)) {
      return null;
    }
    if (inspector instanceof PrimitiveObjectInspector primitive) {
      return leaf(json, primitive.getPrimitiveJavaObject(json), (PrimitiveTypeInfo) type);
    }
    if (inspector instanceof ListObjectInspector list) {
      List<?> elements = list.getList(json);
      return elements == null
          ? null
          : elements.stream()
              .map(
                  element ->
                      read(
                          element,
                          list.getListElementObjectInspector(),
                          ((ListTypeInfo) type).getListElementTypeInfo()))
              .toList();
    }
    if (inspector instanceof MapObjectInspector map) {
      Map<?, ?> entries = map.getMap(json);
      if (entries == null) {
        return null;
      }
      Map<@Nullable Object, @Nullable Object> values = new LinkedHashMap<>();
      entries.forEach(
          (key, value) ->
              values.put(
                  read(
                      key,
                      map.getMapKeyObjectInspector(),
                      ((MapTypeInfo) type).getMapKeyTypeInfo()),
                  read(
                      value,
                      map.getMapValueObjectInspector(),
                      ((MapTypeInfo) type).getMapValueTypeInfo())));
      return values;
    }
    if (inspector instanceof UnionObjectInspector union) {
      byte tag = union.getTag(json);
      return new StandardUnionObjectInspector.StandardUnion(
          tag,
          read(
              json,
              union.getObjectInspectors().get(tag),
              ((UnionTypeInfo) type).getAllUnionObjectTypeInfos().get(tag)));
    }
    StructObjectInspector struct = (StructObjectInspector) inspector;
    List<TypeInfo> types = ((StructTypeInfo) type).getAllStructFieldTypeInfos();
    List<@Nullable Object> values = new ArrayList<>();
    for (StructField field : struct.getAllStructFieldRefs()) {
      values.add(
          read(
              struct.getStructFieldData(json, field),
              field.getFieldObjectInspector(),
              types.get(values.size())));
    }
    return json.equals("") ? null : values;
  }

  private @Nullable Object leaf(Object json, @Nullable Object value, PrimitiveTypeInfo type) {
    return switch (type.getPrimitiveCategory()) {
      case DATE -> java.sql.Date.valueOf(OpenXTimes.date(json.toString()));
      case TIMESTAMP -> java.sql.Timestamp.valueOf(times.timestamp(json.toString()));
      case CHAR -> new HiveChar(json.toString(), ((BaseCharTypeInfo) type).getLength());
      case VARCHAR -> new HiveVarchar(json.toString(), ((BaseCharTypeInfo) type).getLength());
      case BYTE, SHORT, INT, LONG -> {
        if (json instanceof Number number
            && value instanceof Number cut
            && !new BigDecimal(number.toString())
                .toBigInteger()
                .equals(BigInteger.valueOf(cut.longValue()))) {
          throw new FileProblem(
                  Code.UNREADABLE_VALUE,
                  "it holds %s for a column of type %s, which OpenX wraps and Athena refuses"
                      .formatted(json, type))
              .rejection();
        }
        yield value;
      }
      default -> value;
    };
  }

  /** OpenX itself writes null for dates, decimals and binary values. */
  @Override
  public Writable serialize(Object values, ObjectInspector inspector) {
    return new Text(Json.text(requireNonNull(json(values, inspector))));
  }

  private @Nullable Object json(@Nullable Object value, ObjectInspector inspector) {
    if (value == null) {
      return null;
    }
    if (inspector instanceof PrimitiveObjectInspector primitive) {
      Object java = primitive.getPrimitiveJavaObject(value);
      if (java instanceof Timestamp time) {
        return times.text(time.toLocalDateTime());
      }
      return java instanceof HiveDecimal || AS_TEXT.contains(primitive.getPrimitiveCategory())
          ? java.toString()
          : java;
    }
    if (inspector instanceof ListObjectInspector list) {
      return list.getList(value).stream()
          .map(element -> json(element, list.getListElementObjectInspector()))
          .toList();
    }
    if (inspector instanceof UnionObjectInspector union) {
      return json(union.getField(value), union.getObjectInspectors().get(union.getTag(value)));
    }
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    if (inspector instanceof MapObjectInspector map) {
      map.getMap(value)
          .forEach(
              (key, mapped) ->
                  object.put(
                      String.valueOf(json(key, map.getMapKeyObjectInspector())),
                      json(mapped, map.getMapValueObjectInspector())));
      return object;
    }
    StructObjectInspector struct = (StructObjectInspector) inspector;
    for (StructField field : struct.getAllStructFieldRefs()) {
      Object inner = json(struct.getStructFieldData(value, field), field.getFieldObjectInspector());
      if (inner != null || Boolean.parseBoolean(options.getProperty("explicit.null"))) {
        object.put(
            options.getProperty("mapping." + field.getFieldName(), field.getFieldName()), inner);
      }
    }
    return object;
  }

  @Override
  public Class<? extends Writable> getSerializedClass() {
    return Text.class;
  }

  @Override
  public SerDeStats getSerDeStats() {
    return new SerDeStats();
  }
}
