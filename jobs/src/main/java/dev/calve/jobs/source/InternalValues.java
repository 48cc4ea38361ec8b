package dev.calve.jobs.source;

import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Match;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.jspecify.annotations.Nullable;

/** Takes a table's values out of the rows that one of Spark's own readers gives. */
final class InternalValues {
  /** Reads the non-null value at one place of a row or an array. */
  interface Getter {
    @Nullable Object get(SpecializedGetters from, int ordinal);
  }

  private InternalValues() {}

  /**
   * @param places where the reader puts a match's value in its parent row
   * @param leaves how to read a primitive
   */
  static Function<InternalRow, InternalRow> row(
      List<Match> fields, Function<List<Match>, int[]> places, Function<Match, Getter> leaves) {
    int[] ordinals = places.apply(fields);
    List<Getter> getters = fields.stream().map(field -> getter(field, places, leaves)).toList();
    return row -> {
      @Nullable Object[] values = new Object[ordinals.length];
      for (int i = 0; i < values.length; i++) {
        values[i] =
            ordinals[i] < 0 || row.isNullAt(ordinals[i])
                ? null
                : getters.get(i).get(row, ordinals[i]);
      }
      return new GenericInternalRow(values);
    };
  }

  private static Getter getter(
      Match match, Function<List<Match>, int[]> places, Function<Match, Getter> leaves) {
    if (match.stored() == null) {
      return (from, ordinal) -> null;
    }
    switch (match.present().kind()) {
      case STRUCT -> {
        Function<InternalRow, InternalRow> struct = row(match.children(), places, leaves);
        int width =
            (int)
                Math.max(
                    1, match.children().stream().filter(child -> child.stored() != null).count());
        return (from, ordinal) -> struct.apply(from.getStruct(ordinal, width));
      }
      case LIST -> {
        Getter element = getter(match.children().get(0), places, leaves);
        return (from, ordinal) -> array(from.getArray(ordinal), element);
      }
      case MAP -> {
        Getter key = getter(match.children().get(0), places, leaves);
        Getter value = getter(match.children().get(1), places, leaves);
        return (from, ordinal) -> {
          MapData map = from.getMap(ordinal);
          return new ArrayBasedMapData(array(map.keyArray(), key), array(map.valueArray(), value));
        };
      }
      default -> {
        return leaves.apply(match);
      }
    }
  }

  private static ArrayData array(ArrayData stored, Getter getter) {
    @Nullable Object[] values = new Object[stored.numElements()];
    for (int i = 0; i < values.length; i++) {
      values[i] = stored.isNullAt(i) ? null : getter.get(stored, i);
    }
    return new GenericArrayData(values);
  }

  /** The matches of the wanted columns alone. */
  static List<Match> wanted(Match row, Target columns) {
    Set<Integer> ids = columns.children().stream().map(Target::id).collect(Collectors.toSet());
    return row.children().stream().filter(column -> ids.contains(column.target().id())).toList();
  }
}
