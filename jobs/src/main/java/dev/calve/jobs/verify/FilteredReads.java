package dev.calve.jobs.verify;

import dev.calve.jobs.verify.ColumnProfile.Witness;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Looks for each column's least, greatest, null and NaN value with a pushed filter, which must get
 * past the manifest's statistics and past the file's own statistics, dictionaries and bloom
 * filters.
 */
final class FilteredReads {
  /** Readers skip no fewer rows than this at once, unless the file has several row groups. */
  private static final long ROWS_SKIPPED_TOGETHER = 1_000;

  private final IcebergReader reader;
  private final DataFile file;
  private long reads;

  FilteredReads(IcebergReader reader, DataFile file) {
    this.reader = reader;
    this.file = file;
  }

  long reads() {
    return reads;
  }

  /** The filter that lost its row, if one did. */
  Optional<Expression> miss(List<Witness> witnesses, int mostReads) throws IOException {
    // Readers judge each column by itself, so the filters for one block of rows can share a read.
    boolean oneBlock =
        file.recordCount() <= ROWS_SKIPPED_TOGETHER
            && (file.splitOffsets() == null || file.splitOffsets().size() == 1);
    Collection<List<Witness>> batches =
        witnesses.stream()
            .collect(
                Collectors.groupingBy(
                    w -> oneBlock ? w.kind() : Long.toString(w.position()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values();
    for (List<Witness> batch : batches.stream().limit(mostReads).toList()) {
      if (!finds(batch)) {
        for (Witness witness : batch) {
          if (!finds(List.of(witness))) {
            return Optional.of(witness.filter());
          }
        }
      }
    }
    return Optional.empty();
  }

  private boolean finds(List<Witness> witnesses) throws IOException {
    reads++;
    Expression filter =
        witnesses.stream().map(Witness::filter).reduce(Expressions.alwaysTrue(), Expressions::and);
    if (!new InclusiveMetricsEvaluator(reader.schema(), filter).eval(file)) {
      return false;
    }
    if (file.format() == FileFormat.AVRO) {
      return true;
    }
    Schema columns =
        TypeUtil.select(
            reader.schema(), witnesses.stream().map(Witness::column).collect(Collectors.toSet()));
    Schema projection = TypeUtil.join(columns, new Schema(MetadataColumns.ROW_POSITION));
    long wanted = witnesses.get(0).position();
    try (CloseableIterable<InternalRow> rows = reader.rows(file, projection, filter)) {
      for (InternalRow row : rows) {
        long position = row.getLong(columns.columns().size());
        if (position >= wanted) {
          return position == wanted;
        }
      }
    }
    return false;
  }
}
