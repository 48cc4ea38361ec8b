package dev.calve.jobs.shape;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which stored column a reader of the source takes for each of the table's.
 *
 * @param stored null where the file lacks the column, which then reads as null
 * @param ordinal its place among the stored siblings
 */
public record Match(Target target, @Nullable Stored stored, int ordinal, List<Match> children) {

  /** Names match in any letter case, at every depth. */
  public static Match of(Target row, Stored stored, boolean byPosition) {
    return new Match(row, stored, 0, children(row, stored, byPosition));
  }

  public static Match of(Target row, Shape shape) {
    return of(row, shape.row(), shape.byPosition());
  }

  /** The stored column of a match that is known to have one. */
  public Stored present() {
    return requireNonNull(stored);
  }

  /** This and all matches inside it that the file has a column for. */
  public Stream<Match> found() {
    return stored == null
        ? Stream.empty()
        : Stream.concat(Stream.of(this), children.stream().flatMap(Match::found));
  }

  /** The stored children that no column of the table takes. */
  public List<Stored> spare() {
    List<Stored> spare = new ArrayList<>(present().children());
    children.forEach(child -> spare.remove(child.stored));
    return spare;
  }

  private static List<Match> children(Target target, Stored stored, boolean byPosition) {
    List<Match> matches = new ArrayList<>();
    for (Target child : target.children()) {
      int ordinal =
          byPosition || stored.kind() != Stored.Kind.STRUCT ? matches.size() : named(child, stored);
      if (ordinal < 0 || ordinal >= stored.children().size()) {
        matches.add(new Match(child, null, -1, List.of()));
      } else {
        Stored found = stored.children().get(ordinal);
        requireSameNesting(child, found);
        matches.add(new Match(child, found, ordinal, children(child, found, false)));
      }
    }
    return matches;
  }

  private static int named(Target target, Stored parent) {
    int[] found =
        IntStream.range(0, parent.children().size())
            .filter(i -> parent.children().get(i).name().equalsIgnoreCase(target.name()))
            .toArray();
    if (found.length > 1) {
      throw new FileProblem(
              Code.AMBIGUOUS_COLUMN,
              "several columns are called %s but for their letter case".formatted(target.path()))
          .rejection();
    }
    return found.length == 0 ? -1 : found[0];
  }

  private static void requireSameNesting(Target target, Stored stored) {
    boolean same =
        switch (target.declared().kind()) {
          case STRUCT -> stored.kind() == Stored.Kind.STRUCT;
          case LIST -> stored.kind() == Stored.Kind.LIST;
          case MAP -> stored.kind() == Stored.Kind.MAP;
          default -> stored.children().isEmpty() && stored.kind() != Stored.Kind.OTHER;
        };
    if (!same) {
      throw new FileProblem(Code.UNREADABLE_VALUE, mismatch(target, stored)).rejection();
    }
  }

  public static String mismatch(Target target, Stored stored) {
    return "column %s is declared as %s but stored as %s"
        .formatted(target.path(), target.declared().text(), stored.physical());
  }
}
