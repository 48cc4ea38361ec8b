package dev.calve.jobs.inspect;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.table.Layout;
import dev.calve.jobs.problem.FileChangedException;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.FileRange;
import dev.calve.jobs.source.SerDes;
import dev.calve.jobs.source.SourceRows;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's footer once, and those of its columns that statistics cannot clear. Safe for many
 * threads.
 */
public final class Inspector {
  /** A file that is younger than this, and unreadable, may just be unfinished. */
  private static final Duration BEING_WRITTEN = Duration.ofSeconds(3);

  private record Verdict(
      Shape shape,
      String id,
      @Nullable Match row,
      @Nullable FileProblem problem,
      List<FileProblem> remarks) {}

  private final ConversionContext conversion;
  private final Predicate<Code> rules;
  private final Map<Shape, Verdict> verdicts = new ConcurrentHashMap<>();

  /**
   * @param rules which causes for rewriting are looked for
   */
  public Inspector(ConversionContext conversion, Predicate<Code> rules) {
    this.conversion = conversion;
    this.rules = rules;
  }

  /**
   * Empty for a file that a writer is still working on, or has taken away.
   *
   * @param shared whether another partition references the same file
   */
  public Optional<Inspected> inspect(SourceFile file, boolean shared) {
    try {
      return Optional.of(read(file, shared));
    } catch (Exception | LinkageError e) {
      // Scala code throws checked exceptions undeclared, and a missing codec is a LinkageError.
      try {
        letWriterFinish(file);
        return Optional.of(
            Inspected.unreadable(file, FileProblem.reading(file, conversion.storage(), e)));
      } catch (FileChangedException changed) {
        return Optional.empty();
      }
    }
  }

  private Inspected read(SourceFile file, boolean shared) throws IOException {
    Footer footer = Footer.read(conversion.environment(), conversion.source(), file);
    if (footer.rows() == 0) {
      return new Inspected(file, footer.shape(), "", 0, null, List.of(), null, List.of());
    }
    Verdict verdict =
        verdicts.computeIfAbsent(footer.shape(), shape -> judge(shape, file.layout()));
    FileProblem problem = verdict.problem();
    Map<Code, FileProblem> remarks = new EnumMap<>(Code.class);
    if (verdict.row() != null && (problem == null || problem.fixedByRewrite())) {
      probe(file, footer, verdict.row(), remarks);
    }
    List<FileProblem> warnings =
        Stream.of(
                verdict.remarks().stream(),
                Stream.ofNullable(remarks.remove(Code.TIMESTAMP_PRECISION)),
                Optional.ofNullable(verdict.row())
                    .flatMap(row -> Suspects.nullStruct(footer, row, List.of()))
                    .stream())
            .flatMap(some -> some)
            .toList();
    if (shared) {
      remarks.put(
          Code.SHARED_LOCATION,
          new FileProblem(
              Code.SHARED_LOCATION,
              "two partitions share it, and Iceberg tells rows apart by their file"));
    }
    if (problem == null) {
      problem =
          remarks.values().stream()
              .filter(remark -> rules.test(remark.code()))
              .findFirst()
              .orElse(null);
    }
    PackedMetrics metrics =
        problem == null
            ? new PackedMetrics(FileMetrics.of(footer, requireNonNull(verdict.row())))
            : null;
    return new Inspected(
        file,
        verdict.shape(),
        verdict.id(),
        footer.rows(),
        metrics,
        footer.splitOffsets(),
        problem,
        warnings);
  }

  private Verdict judge(Shape shape, Layout layout) {
    Source source = conversion.source();
    if (source.provider() == null
        && (shape.format() == SourceFormat.SERDE || shape.format() == SourceFormat.AVRO)) {
      SerDes.requireClasses(layout);
    }
    if (!shape.format().referable()) {
      String reader =
          Objects.requireNonNullElse(
              source.provider(), layout.serde().substring(layout.serde().lastIndexOf('.') + 1));
      return new Verdict(
          shape,
          shape.id(),
          null,
          new FileProblem(
              Code.FILE_FORMAT, "it is read with " + reader + ", and Iceberg has no such format"),
          List.of());
    }
    Match row = Match.of(conversion.target().row(), shape);
    FileProblem gravest =
        ShapeRules.of(conversion, shape, row).stream()
            .filter(problem -> !problem.fixedByRewrite() || rules.test(problem.code()))
            .min(Comparator.comparing(FileProblem::fixedByRewrite))
            .orElse(null);
    return new Verdict(
        shape, shape.id(), row, gravest, ColumnMatching.remarks(conversion, shape, row));
  }

  private void probe(SourceFile file, Footer footer, Match row, Map<Code, FileProblem> remarks)
      throws IOException {
    List<Target> denying = Suspects.denyingNulls(footer, row);
    List<Target> suspects =
        Stream.concat(Suspects.of(conversion, footer, row).stream(), denying.stream()).toList();
    if (suspects.isEmpty()) {
      return;
    }
    Target columns = conversion.target().row().only(suspects);
    try (SourceRows rows =
        SourceRows.open(
            conversion,
            FileRange.whole(file),
            footer.shape(),
            columns,
            remark -> remarks.putIfAbsent(remark.code(), remark))) {
      int[] places = denying.stream().mapToInt(columns.children()::indexOf).toArray();
      for (InternalRow values; (values = rows.next()) != null; ) {
        for (int place : places) {
          if (values.isNullAt(place)) {
            remarks.computeIfAbsent(
                Code.WRONG_STATISTICS,
                code ->
                    new FileProblem(
                        code,
                        "column %s has nulls, and the footer says it has none"
                            .formatted(columns.children().get(place).path())));
          }
        }
      }
    }
  }

  private static void letWriterFinish(SourceFile file) {
    long age = System.currentTimeMillis() - file.modifiedMillis();
    try {
      Thread.sleep(Math.max(0, BEING_WRITTEN.toMillis() - Math.max(0, age)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
