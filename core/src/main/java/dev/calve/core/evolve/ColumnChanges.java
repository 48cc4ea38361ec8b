package dev.calve.core.evolve;

import dev.calve.core.CalveException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request's changes to columns. They apply in the order of these components. */
public record ColumnChanges(
    List<ColumnPath> drops,
    List<Rename> renames,
    List<TypedColumn> adds,
    List<TypedColumn> retypes,
    List<Move> moves) {
  /** The new name is one name: a field stays in its struct. */
  public record Rename(ColumnPath column, String name) {
    public static Rename parse(String text) {
      ArgumentScanner scanner = new ArgumentScanner(text, "old=new");
      ColumnPath column = scanner.path();
      scanner.expect('=');
      ColumnPath target = scanner.path();
      scanner.end();
      if (target.names().size() > 1 && !target.parent().same(column.parent())) {
        throw scanner.mistake("a field cannot move to another struct");
      }
      return new Rename(column, scanner.checkNew(target.last()));
    }

    public ColumnPath target() {
      return column.parent().child(name);
    }
  }

  /** A column with the type that it is to have. */
  public record TypedColumn(ColumnPath column, ColumnType type) {
    public static TypedColumn parse(String text) {
      ArgumentScanner scanner = new ArgumentScanner(text, "name=type");
      ColumnPath column = scanner.path();
      scanner.expect('=');
      ColumnType type = ColumnType.read(scanner, 0);
      scanner.end();
      return new TypedColumn(column, type);
    }

    public static TypedColumn parseNew(String text) {
      TypedColumn typed = parse(text);
      new ArgumentScanner(text, "name=type").checkNew(typed.column.last());
      return typed;
    }
  }

  /** With nothing to stand after, the column comes first. */
  public record Move(ColumnPath column, @Nullable ColumnPath after) {
    public static Move parse(String text) {
      ArgumentScanner scanner = new ArgumentScanner(text, "name=first or name=after:other");
      ColumnPath column = scanner.path();
      scanner.expect('=');
      String place = scanner.keyword();
      ColumnPath after = null;
      if (place.equals("after")) {
        scanner.take(':');
        after = scanner.path();
        if (after.names().size() == 1) {
          after = column.parent().child(after.last());
        }
      } else if (!place.equals("first")) {
        throw scanner.mistake("'" + place + "' is not a place");
      }
      scanner.end();
      return new Move(column, after);
    }
  }

  public boolean none() {
    return Stream.of(drops, renames, adds, retypes, moves).allMatch(List::isEmpty);
  }

  /** A policy applies its changes again and again, so it must not drop what it also makes. */
  public void checkRepeatable() {
    List<ColumnPath> made =
        Stream.concat(adds.stream().map(TypedColumn::column), renames.stream().map(Rename::target))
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
