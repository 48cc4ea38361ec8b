package dev.calve.jobs.runtime;

import java.util.List;
import java.util.Map;
import scala.collection.JavaConverters;

/** Gives Java's collections to Spark, on Scala 2.12 and 2.13. */
public final class Scala {
  private Scala() {}

  public static <T> scala.collection.immutable.List<T> seq(List<T> list) {
    return JavaConverters.asScalaBuffer(list).toList();
  }

  @SuppressWarnings("unchecked") // Java sees a raw result of updated on Scala 2.13.
  public static scala.collection.immutable.Map<String, String> map(Map<String, String> map) {
    scala.collection.immutable.Map<String, String> copy =
        scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<String, String> entry : map.entrySet()) {
      copy = copy.updated(entry.getKey(), entry.getValue());
    }
    return copy;
  }
}
