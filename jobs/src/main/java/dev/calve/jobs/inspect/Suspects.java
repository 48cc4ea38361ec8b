package dev.calve.jobs.inspect;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Calendar;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Statistics;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.shape.Stored.Kind;
import dev.calve.jobs.shape.Stored.Trait;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.Times;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the columns whose values, not their types, may be misread, and that statistics do not
 * clear.
 */
final class Suspects {
  private final Footer footer;
  private final Times times;

  private Suspects(ConversionContext conversion, Footer footer) {
    this.footer = footer;
    this.times = new Times(conversion.options(), footer.shape().clock());
  }

  /** The columns that have to be read. */
  static List<Target> of(ConversionContext conversion, Footer footer, Match row) {
    Suspects suspects = new Suspects(conversion, footer);
    return row.children().stream()
        .filter(column -> suspects.suspect(column, List.of()))
        .map(Match::target)
        .toList();
  }

  /** The columns in which readers would skip the nulls, if there are any. */
  static List<Target> denyingNulls(Footer footer, Match row) {
    return row.children().stream()
        .filter(
            column ->
                column.stored() != null
                    && footer
                        .statistics()
                        .getOrDefault(List.of(column.present().name()), Statistics.NONE)
                        .deniesNulls())
        .map(Match::target)
        .toList();
  }

  /** ORC's statistics of a field leave out the rows in which its whole struct is null. */
  static Optional<FileProblem> nullStruct(Footer footer, Match parent, List<String> above) {
    for (Match match : parent.children()) {
      if (footer.shape().format() == SourceFormat.ORC
          && match.stored() != null
          && match.target().type().isStructType()) {
        List<String> path =
            Stream.concat(above.stream(), Stream.of(match.present().name())).toList();
        Long nulls = footer.statistics().getOrDefault(path, Statistics.NONE).nulls();
        Optional<FileProblem> found =
            nulls != null && nulls > 0
                ? Optional.of(
                    new FileProblem(
                        Code.NULL_STRUCTS, "column " + match.target().path() + " has nulls"))
                : nullStruct(footer, match, path);
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  private boolean suspect(Match match, List<String> parent) {
    Stored stored = match.stored();
    if (stored == null) {
      return false;
    }
    List<String> path = Stream.concat(parent.stream(), Stream.of(stored.name())).toList();
    if (!match.children().isEmpty()) {
      return match.children().stream().anyMatch(child -> suspect(child, path));
    }
    Statistics statistics = footer.statistics().getOrDefault(path, Statistics.NONE);
    return switch (match.target().declared().kind()) {
      case CHAR -> footer.shape().format() != SourceFormat.AVRO;
      case TINYINT -> stored.precision() > 8 && !within(statistics, Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SMALLINT ->
          stored.precision() > 16 && !within(statistics, Short.MIN_VALUE, Short.MAX_VALUE);
      case DATE, TIMESTAMP, WALL_CLOCK, INSTANT ->
          mayBeOld(stored, statistics) || mayHaveNanos(stored);
      default -> false;
    };
  }

  private static boolean within(Statistics statistics, long least, long most) {
    return statistics.lower() instanceof Number lower
        && statistics.upper() instanceof Number upper
        && lower.longValue() >= least
        && upper.longValue() <= most;
  }

  private boolean mayBeOld(Stored stored, Statistics statistics) {
    boolean gregorian =
        footer.shape().format() == SourceFormat.PARQUET
            && times.calendar(stored) == Calendar.GREGORIAN;
    return !gregorian && (statistics.floor() == null || Times.old(stored, statistics.floor()));
  }

  private boolean mayHaveNanos(Stored stored) {
    return stored.kind() == Kind.TIMESTAMP
        && !footer.shape().clock().microseconds()
        && (stored.is(Trait.INT96)
            || stored.is(Trait.NANOS)
            || footer.shape().format() == SourceFormat.ORC);
  }
}
