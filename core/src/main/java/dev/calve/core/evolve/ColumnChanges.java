package dev.calve.core.evolve;

import dev.calve.core.CalveException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request's changes to columns. They apply in the order of these components. */
public record ColumnChanges(
    List<ColumnPath> drops,
    List<Rename> renames,
    List<Typed> adds,
    List<Typed> retypes,
    List<Move> moves) {
  /** The new name is one name: a field stays in its struct. */
  public record Rename(ColumnPath column, String name) {
    public static Rename parse(String text) {
      Cursor cursor = new Cursor(text, "old=new");
      ColumnPath column = cursor.path();
      cursor.expect('=');
      ColumnPath target = cursor.path();
      cursor.end();
      if (target.names().size() > 1 && !target.parent().same(column.parent())) {
        throw cursor.mistake("a field cannot move to another struct");
      }
      return new Rename(column, cursor.checkNew(target.last()));
    }

    public ColumnPath target() {
      return column.parent().child(name);
    }
  }

  /** A column with the type that it is to have. */
  public record Typed(ColumnPath column, ColumnType type) {
    public static Typed parse(String text) {
      Cursor cursor = new Cursor(text, "name=type");
      ColumnPath column = cursor.path();
      cursor.expect('=');
      ColumnType type = ColumnType.read(cursor, 0);
      cursor.end();
      return new Typed(column, type);
    }

    public static Typed parseNew(String text) {
      Typed typed = parse(text);
      new Cursor(text, "name=type").checkNew(typed.column.last());
      return typed;
    }
  }

  /** With nothing to stand after, the column comes first. */
  public record Move(ColumnPath column, @Nullable ColumnPath after) {
    public static Move parse(String text) {
      Cursor cursor = new Cursor(text, "name=first or name=after:other");
      ColumnPath column = cursor.path();
      cursor.expect('=');
      String place = cursor.keyword();
      ColumnPath after = null;
      if (place.equals("after")) {
        cursor.take(':');
        after = cursor.path();
        if (after.names().size() == 1) {
          after = column.parent().child(after.last());
        }
      } else if (!place.equals("first")) {
        throw cursor.mistake("'" + place + "' is not a place");
      }
      cursor.end();
      return new Move(column, after);
    }
  }

  public boolean none() {
    return Stream.of(drops, renames, adds, retypes, moves).allMatch(List::isEmpty);
  }

  /** A policy applies its changes again and again, so it must not drop what it also makes. */
  public void checkRepeatable() {
    List<ColumnPath> made =
        Stream.concat(adds.stream().map(Typed::column), renames.stream().map(Rename::target))
            .toList();
    for (ColumnPath dropped : drops) {
      if (made.stream().anyMatch(path -> path.within(dropped) || dropped.within(path))) {
        throw CalveException.usage(
            "%s is both dropped and made, so each pass would empty it again. Do that once, with calve evolve."
                .formatted(dropped));
      }
    }
  }
}
