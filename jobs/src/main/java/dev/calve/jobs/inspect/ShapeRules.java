package dev.calve.jobs.inspect;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.OrcFooter;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.shape.Stored.Kind;
import dev.calve.jobs.shape.Stored.Trait;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The ways in which Iceberg's readers, in any engine, are known to misread a shape. */
final class ShapeRules {
  private final ConversionContext conversion;
  private final Shape shape;
  private final Times times;
  private final List<FileProblem> found = new ArrayList<>();

  private ShapeRules(ConversionContext conversion, Shape shape) {
    this.conversion = conversion;
    this.shape = shape;
    this.times = new Times(conversion.options(), shape.clock());
  }

  /** Empty if no rule stands against referencing such files. */
  static List<FileProblem> of(ConversionContext conversion, Shape shape, Match row) {
    ShapeRules rules = new ShapeRules(conversion, shape);
    if (conversion.source().table().transactional()) {
      rules.note(
          Code.ACID_FILES,
          conversion.source().table().fullAcid()
              ? "its rows count only together with the table's transactions and delete deltas"
              : "Hive's cleaner deletes it after a compaction");
    }
    if (conversion.source().symlinks()) {
      rules.note(
          Code.LINKED_FILES,
          "the table only lists it, and Iceberg's maintenance must never delete it");
    }
    if (row.present().any(column -> column.id() != null)
        && !row.found().allMatch(ShapeRules::idsAgree)) {
      rules.note(
          Code.FIELD_IDS,
          "it carries field ids of its own, which Iceberg would trust over the names");
    }
    if (shape.format() == SourceFormat.ORC
        ? row.present().any(column -> column.is(Trait.UNION))
        : row.found().anyMatch(match -> match.present().is(Trait.UNION))) {
      rules.note(
          Code.NESTED_LAYOUT,
          "it holds a union, which Iceberg's reader can neither read nor pass over");
    }
    if (shape.format() == SourceFormat.ORC && OrcFooter.hasPlaceholderNames(row.present())) {
      // ORC's library then matches by position whatever the name mapping says, so SELECT b returns
      // a.
      rules.note(
          Code.COLUMN_MAPPING,
          "its columns are called _col0, _col1 and so on, and Iceberg's reader mixes them up when a query names only some");
    }
    conversion
        .defaulted(shape)
        .ifPresent(
            column ->
                rules.note(
                    Code.COLUMN_DEFAULT,
                    "it lacks column %s, for which Spark shows a default value".formatted(column)));
    row.found().forEach(rules::check);
    ReaderLimits.problem(conversion, shape, row).ifPresent(rules.found::add);
    return rules.found;
  }

  private static boolean idsAgree(Match match) {
    return match.spare().isEmpty()
        && (match.target().id() == Target.ROW
            || Objects.equals(match.present().id(), match.target().id()));
  }

  private void check(Match match) {
    Stored stored = match.present();
    Target target = match.target();
    if (!target.type().isNestedType()) {
      leaf(stored, target);
    } else if (stored.is(Trait.IRREGULAR)) {
      note(
          Code.NESTED_LAYOUT,
          "column %s is a %s in an old layout".formatted(target.path(), stored.physical()));
    } else if (match.children().stream().allMatch(child -> child.stored() == null)) {
      note(
          Code.COLUMN_MAPPING,
          "it has none of the fields of "
              + (target.id() == Target.ROW ? "the table" : "column " + target.path()));
    }
  }

  private void leaf(Stored stored, Target target) {
    HiveType declared = target.declared();
    Kind kind = stored.kind();
    boolean readable =
        switch (declared.kind()) {
          case BOOLEAN -> kind == Kind.BOOLEAN;
          case TINYINT, SMALLINT, INT -> kind == Kind.INT;
          case BIGINT ->
              kind == Kind.LONG
                  || (kind == Kind.INT
                      && (stored.precision() == 32 || shape.format() != SourceFormat.ORC));
          case FLOAT -> kind == Kind.FLOAT;
          // ORC's library widens a float through its text, so its bounds would not be the values.
          case DOUBLE ->
              kind == Kind.DOUBLE || (kind == Kind.FLOAT && shape.format() != SourceFormat.ORC);
          case DECIMAL -> kind == Kind.DECIMAL;
          case STRING, VARCHAR -> kind == Kind.STRING && !stored.is(Trait.CHAR);
          // Avro's SerDe hides the padding, which only Hive's own writer is known to leave out.
          case CHAR ->
              kind == Kind.STRING && (shape.format() != SourceFormat.AVRO || stored.is(Trait.CHAR));
          case BINARY -> kind == Kind.BINARY;
          case DATE -> kind == Kind.DATE;
          case TIMESTAMP, WALL_CLOCK, INSTANT -> kind == Kind.TIMESTAMP;
          case LIST, MAP, STRUCT, UNSUPPORTED -> false;
        };
    if (!readable || stored.is(Trait.UNSIGNED) || stored.is(Trait.IRREGULAR)) {
      note(Code.COLUMN_TYPE, Match.mismatch(target, stored));
    } else if (kind == Kind.DECIMAL
        && (stored.scale() != declared.scale() || stored.precision() > declared.size())) {
      note(
          Code.DECIMAL_SCALE,
          "column %s is declared as %s but stored as decimal(%d,%d)"
              .formatted(target.path(), declared.text(), stored.precision(), stored.scale()));
    } else if (kind == Kind.TIMESTAMP) {
      timestamp(stored, target);
    }
  }

  private void timestamp(Stored stored, Target target) {
    if (shape.format() == SourceFormat.AVRO
        && conversion.source().provider() == null
        && !stored.is(Trait.MILLIS)) {
      note(
          Code.UNREADABLE_VALUE,
          "column %s is in microseconds, which Hive reads as milliseconds and Trino does not"
              .formatted(target.path()));
    }
    if (stored.is(Trait.NANOS)
        || (stored.is(Trait.MILLIS) && shape.format() == SourceFormat.PARQUET)) {
      note(
          Code.TIMESTAMP_UNIT,
          "column %s is in %s, and Iceberg's filters count in microseconds"
              .formatted(target.path(), stored.is(Trait.NANOS) ? "nanoseconds" : "milliseconds"));
    }
    boolean otherKind = stored.is(Trait.WALL_CLOCK) == target.instant();
    if (times.shifts(stored, target) || (otherKind && shape.format() != SourceFormat.PARQUET)) {
      note(
          Code.TIMESTAMP_ZONE,
          "column %s holds %s, which must be converted to become %s"
              .formatted(
                  target.path(),
                  stored.is(Trait.WALL_CLOCK) ? "wall-clock times" : "instants",
                  target.type()));
    }
  }

  private void note(Code code, String cause) {
    found.add(new FileProblem(code, cause));
  }
}
