package dev.calve.jobs.verify;

import dev.calve.jobs.schema.Target;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.catalyst.InternalRow;

/** Sums up rows, in any order. */
public final class RowChecksum {
  private final List<Types.NestedField> columns;
  private long rows;
  private long sum;

  public RowChecksum(Target row) {
    this.columns = row.type().asStructType().fields();
  }

  public void add(InternalRow row) {
    rows++;
    sum += Values.hash(Values.row(row, columns));
  }

  public long rows() {
    return rows;
  }

  public boolean matches(RowChecksum other) {
    return rows == other.rows && sum == other.sum;
  }
}
