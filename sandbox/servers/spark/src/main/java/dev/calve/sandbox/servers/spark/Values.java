package dev.calve.sandbox.servers.spark;

import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Turns Spark's values into ones that a JVM without Spark can load. */
final class Values {
  private Values() {}

  static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Row row) {
      return plain(row.toSeq());
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.foreach(entry -> entries.put(plain(entry._1()), plain(entry._2())));
      return entries;
    }
    if (value instanceof scala.collection.Seq<?> seq) {
      List<@Nullable Object> elements = new ArrayList<>();
      seq.foreach(element -> elements.add(plain(element)));
      return elements;
    }
    if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    }
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Temporal
        || value instanceof byte[]) {
      return value;
    }
    return value.toString();
  }
}
