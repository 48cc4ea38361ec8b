package dev.calve.jobs.shape;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A column as a file stores it.
 *
 * @param precision of a decimal; for an integer, its bits
 * @param id the field id that the file gives it, if any
 * @param physical the file's own words for the type
 * @param children a struct's fields, a list's element, or a map's key and value
 */
public record Stored(
    String name,
    Kind kind,
    int precision,
    int scale,
    Set<Trait> traits,
    @Nullable Integer id,
    String physical,
    List<Stored> children)
    implements Serializable {

  /** What the values are. */
  public enum Kind {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    LIST,
    MAP,
    STRUCT,
    OTHER
  }

  /** What else a reader has to know. */
  public enum Trait {
    UNSIGNED,
    MILLIS,
    NANOS,
    INT96,
    /** A timestamp that is a reading of the clock, not a point in time. */
    WALL_CLOCK,
    /** Stored in a way that the Iceberg specification does not provide for. */
    IRREGULAR,
    /** Declared as CHAR in the file. */
    CHAR,
    /** A struct that stands for a union: its tag, and then its alternatives. */
    UNION,
    /** A row that lies inside a Hive ACID event. */
    EVENT
  }

  public static Stored leaf(String name, Kind kind, String physical, Trait... traits) {
    return new Stored(name, kind, 0, 0, Set.of(), null, physical, List.of()).with(traits);
  }

  public static Stored nested(String name, Kind kind, List<Stored> children) {
    return new Stored(
        name, kind, 0, 0, Set.of(), null, kind.name().toLowerCase(Locale.ROOT), children);
  }

  /** A union, whose alternatives are stored under the names that a function is given. */
  static Stored union(
      String name,
      String physical,
      int alternatives,
      BiFunction<String, Integer, Stored> alternative) {
    List<Stored> children = new ArrayList<>(List.of(leaf("tag", Kind.INT, "tinyint").sized(8, 0)));
    for (int tag = 0; tag < alternatives; tag++) {
      children.add(alternative.apply("field" + tag, tag));
    }
    return new Stored(name, Kind.STRUCT, 0, 0, Set.of(), null, physical, children)
        .with(Trait.UNION);
  }

  public Stored sized(int precision, int scale) {
    return new Stored(name, kind, precision, scale, traits, id, physical, children);
  }

  public Stored withId(@Nullable Integer id) {
    return new Stored(name, kind, precision, scale, traits, id, physical, children);
  }

  public Stored with(Trait... more) {
    Set<Trait> all = EnumSet.noneOf(Trait.class);
    all.addAll(traits);
    Collections.addAll(all, more);
    return new Stored(name, kind, precision, scale, all, id, physical, children);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether this holds for the column itself or for anything inside it. */
  public boolean any(Predicate<Stored> test) {
    return test.test(this) || children.stream().anyMatch(child -> child.any(test));
  }
}
