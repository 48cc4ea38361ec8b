package dev.calve.jobs.verify;

import dev.calve.core.finding.Code;
import dev.calve.jobs.problem.FileChangedException;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.CheckedRows;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.EngineRows;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source file as its engine does and its data file as Iceberg does, side by side, and
 * compares every value. A difference is a {@link FileRejectedException} with the code {@code
 * READS_DIFFERENTLY}.
 */
public final class FileComparison {
  /** How deep a comparison goes. */
  public record Depth(long rows, int filteredReads) implements Serializable {
    public static final Depth SAMPLE = new Depth(100_000, 200);

    /** For the samples of a full verification. */
    public static final Depth THOROUGH = new Depth(Long.MAX_VALUE, 200);

    /** For its other files, whose shapes the samples have tested with every filter. */
    public static final Depth EVERY_ROW = new Depth(Long.MAX_VALUE, 2);
  }

  private final ConversionContext conversion;
  private final IcebergReader iceberg;
  private final List<Types.NestedField> dataColumns;
  private final Schema primitives;

  /**
   * A reader that goes by position is right about all columns together, and wrong about this alone.
   */
  private final Schema lastColumn;

  public FileComparison(ConversionContext conversion, IcebergReader iceberg) {
    this.conversion = conversion;
    this.iceberg = iceberg;
    this.dataColumns = conversion.target().row().type().asStructType().fields();
    this.lastColumn = new Schema(dataColumns.get(dataColumns.size() - 1));
    this.primitives =
        new Schema(
            iceberg.schema().columns().stream()
                .filter(column -> column.type().isPrimitiveType())
                .toList());
  }

  /** The sources are all that the data file stands for, in its order. */
  public Compared compare(List<SourceFile> sources, Shape shape, DataFile file, Depth depth) {
    try {
      return read(sources, shape, file, depth);
    } catch (FileRejectedException | FileChangedException e) {
      throw e;
    } catch (Exception | LinkageError | AssertionError e) {
      throw differs(
          "Iceberg cannot read it: "
              + FileProblem.reading(sources.get(0), conversion.storage(), e).cause());
    }
  }

  /** Before a file is rewritten: whether the reader for that begins with the engine's rows. */
  public void compareReaders(SourceFile source, Shape shape, long rows) throws IOException {
    try (CheckedRows own = CheckedRows.open(conversion, source, shape, remark -> {});
        EngineRows engine = EngineRows.open(conversion, source, shape)) {
      for (long position = 1; position <= rows; position++) {
        InternalRow copied = own.next();
        InternalRow shown = engine.next();
        if (copied == null || shown == null) {
          return;
        }
        for (int i = 0; i < dataColumns.size(); i++) {
          Type type = dataColumns.get(i).type();
          Object expected = Values.plain(shown, i, type);
          Object actual = Values.plain(copied, i, type);
          if (!Objects.equals(expected, actual)) {
            throw new FileProblem(
                    Code.UNREADABLE_VALUE,
                    "readers differ on column %s of row %d: %s shows %s, and a rewrite would hold %s"
                        .formatted(
                            dataColumns.get(i).name(),
                            position,
                            engine.reader(),
                            Values.show(expected, type),
                            Values.show(actual, type)))
                .rejection();
          }
        }
      }
    }
  }

  /** A file that gave no rows must give the engine none. */
  void requireEmpty(SourceFile source, Shape shape) throws IOException {
    try (EngineRows engine = EngineRows.open(conversion, source, shape)) {
      if (engine.next() != null) {
        throw differs(engine.reader() + " reads rows in it, and the result has none");
      }
    }
  }

  private Compared read(List<SourceFile> sources, Shape shape, DataFile file, Depth depth)
      throws IOException {
    SourceFile source = sources.get(0);
    List<ColumnProfile> profiles = ColumnProfile.of(iceberg.schema(), dataColumns, List.of());
    List<@Nullable Object> partition = partition(source);
    boolean vectorizes = file.format() == FileFormat.PARQUET && !primitives.columns().isEmpty();
    long position = 0;
    long checksum = 0;
    boolean whole = false;
    String reader;
    long files;
    try (MergedRows hive = new MergedRows(conversion, sources, shape);
        CloseableIterable<InternalRow> plain =
            iceberg.rows(file, iceberg.schema(), Expressions.alwaysTrue());
        CloseableIterable<InternalRow> alone =
            iceberg.rows(file, lastColumn, Expressions.alwaysTrue());
        CloseableIterable<InternalRow> batched =
            vectorizes ? iceberg.vectorized(file, primitives) : CloseableIterable.empty()) {
      Iterator<InternalRow> rows = plain.iterator();
      Iterator<InternalRow> narrow = alone.iterator();
      Iterator<InternalRow> vectors = batched.iterator();
      for (; position < depth.rows(); position++) {
        InternalRow row = hive.next();
        if (row == null) {
          whole = true;
          break;
        }
        List<@Nullable Object> expected = Values.row(row, dataColumns);
        expected.addAll(partition);
        requireSame(expected, rows, iceberg.schema(), position);
        requireSame(expected, narrow, lastColumn, position);
        if (vectorizes) {
          requireSame(expected, vectors, primitives, position);
        }
        for (ColumnProfile profile : profiles) {
          profile.add(expected, position);
        }
        checksum += Values.hash(expected);
      }
      reader = hive.reader();
      files = hive.opened();
      if (whole && (rows.hasNext() || vectors.hasNext() || position != file.recordCount())) {
        throw differs(
            "Hive reads %d rows, and Iceberg another number (the manifest says %d)"
                .formatted(position, file.recordCount()));
      }
    }
    for (ColumnProfile profile : profiles) {
      Optional<String> contradiction = profile.contradiction(file, position, whole);
      if (contradiction.isPresent()) {
        throw differs(contradiction.get());
      }
    }
    FilteredReads filtered = new FilteredReads(iceberg, file);
    Optional<Expression> miss =
        filtered.miss(
            profiles.stream()
                .flatMap(
                    profile ->
                        profile
                            .witnesses(
                                !InventoryEntry.sameBytes(source.location(), file.location()))
                            .stream())
                .toList(),
            depth.filteredReads());
    if (miss.isPresent()) {
      throw differs("Iceberg skips a row that matches the filter " + miss.get());
    }
    return new Compared(files, position, filtered.reads(), checksum, Set.of(reader));
  }

  /** The partition's values, taken anew from the catalog's text. */
  private List<@Nullable Object> partition(SourceFile source) {
    StructLike tuple = conversion.partitionValues().tuple(source.partition());
    List<Types.NestedField> fields = conversion.target().spec().partitionType().fields();
    Object[] values =
        IntStream.range(0, fields.size())
            .mapToObj(
                i -> SparkUtil.internalToSpark(fields.get(i).type(), tuple.get(i, Object.class)))
            .toArray();
    return Values.row(new GenericInternalRow(values), fields);
  }

  private void requireSame(
      List<@Nullable Object> expected,
      Iterator<InternalRow> rows,
      Schema projection,
      long position) {
    if (!rows.hasNext()) {
      throw differs("Iceberg reads %d rows, and Hive more".formatted(position));
    }
    InternalRow row = rows.next();
    List<Types.NestedField> all = iceberg.schema().columns();
    List<Types.NestedField> projected = projection.columns();
    for (int i = 0, ordinal = 0; i < all.size() && ordinal < projected.size(); i++) {
      Types.NestedField column = all.get(i);
      if (column.fieldId() == projected.get(ordinal).fieldId()) {
        Object actual = Values.plain(row, ordinal++, column.type());
        if (!Objects.equals(expected.get(i), actual)) {
          throw differs(
              "column %s of row %d is %s in Hive and %s in Iceberg"
                  .formatted(
                      column.name(),
                      position + 1,
                      Values.show(expected.get(i), column.type()),
                      Values.show(actual, column.type())));
        }
      }
    }
  }

  private static FileRejectedException differs(String cause) {
    return new FileProblem(Code.READS_DIFFERENTLY, cause).rejection();
  }
}
