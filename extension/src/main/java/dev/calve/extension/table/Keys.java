package dev.calve.extension.table;

import dev.calve.extension.version.ThisSpark;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.errors.QueryCompilationErrors;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;
import scala.Option;

/**
 * The columns that were Hive's partition keys, whatever the table is partitioned by now. Their
 * values are Iceberg's own Java types, or null.
 */
public record Keys(List<Types.NestedField> fields) {
  private static final String NULL = ExternalCatalogUtils.DEFAULT_PARTITION_NAME();

  public List<String> names() {
    return fields.stream().map(Types.NestedField::name).toList();
  }

  public int size() {
    return fields.size();
  }

  /** The position of the key that a statement names. */
  public int indexOf(String name) {
    for (int i = 0; i < size(); i++) {
      if ((Boolean) SQLConf.get().resolver().apply(fields.get(i).name(), name)) {
        return i;
      }
    }
    throw Scala.raise(QueryCompilationErrors.nonPartitionColError(name));
  }

  /** A statement's {@code PARTITION (…)} by position, spelled as Hive's catalog would. */
  public SortedMap<Integer, String> spec(Map<String, String> clause) {
    SortedMap<Integer, String> spec = new TreeMap<>();
    clause.forEach(
        (name, text) -> {
          if (text != null && text.isEmpty()) {
            throw Scala.raise(
                QueryCompilationErrors.invalidPartitionSpecError(
                    "The spec (%s) contains an empty partition column value".formatted(clause)));
          }
          int key = indexOf(name);
          spec.put(key, text == null ? NULL : text);
          parse(key, text == null ? NULL : text, EvalMode.ANSI());
        });
    return spec;
  }

  /** As for Hive's readers, a text that is not of its key's type is null. */
  public @Nullable Object parse(int key, String text) {
    return parse(key, text, EvalMode.LEGACY());
  }

  public List<@Nullable Object> parse(List<String> texts) {
    return IntStream.range(0, size())
        .<@Nullable Object>mapToObj(key -> parse(key, texts.get(key)))
        .toList();
  }

  private @Nullable Object parse(int key, String text, Enumeration.Value mode) {
    return text.equals(NULL)
        ? null
        : fromSpark(cast(Literal$.MODULE$.apply(text), type(key), mode));
  }

  /** Values as Spark spells them in Hive's catalog. */
  public List<String> texts(List<@Nullable Object> values) {
    return IntStream.range(0, size())
        .mapToObj(
            key ->
                values.get(key) == null
                    ? NULL
                    : String.valueOf(
                        cast(
                            literal(key, values.get(key)),
                            DataTypes.StringType,
                            EvalMode.LEGACY())))
        .toList();
  }

  /** A partition's name, which is also its usual folder: {@code dt=2024-01-01/hr=5}. */
  public String path(List<String> texts) {
    return IntStream.range(0, size())
        .mapToObj(
            key ->
                ExternalCatalogUtils.getPartitionPathString(fields.get(key).name(), texts.get(key)))
        .collect(Collectors.joining("/"));
  }

  public Literal literal(int key, @Nullable Object value) {
    return new Literal(SparkUtil.internalToSpark(fields.get(key).type(), value), type(key));
  }

  public Column column(int key) {
    return ThisSpark.column(UnresolvedAttribute.quoted(fields.get(key).name()));
  }

  /** The values in a row that has just the keys. */
  List<@Nullable Object> values(InternalRow row) {
    return IntStream.range(0, size())
        .<@Nullable Object>mapToObj(
            key -> row.isNullAt(key) ? null : fromSpark(row.get(key, type(key))))
        .toList();
  }

  private DataType type(int key) {
    return SparkSchemaUtil.convert(fields.get(key).type());
  }

  private static @Nullable Object cast(Literal value, DataType type, Enumeration.Value mode) {
    return new Cast(value, type, Option.apply(SQLConf.get().sessionLocalTimeZone()), mode)
        .eval(InternalRow.empty());
  }

  private static @Nullable Object fromSpark(@Nullable Object value) {
    if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal();
    }
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    return value instanceof UTF8String ? value.toString() : value;
  }
}
