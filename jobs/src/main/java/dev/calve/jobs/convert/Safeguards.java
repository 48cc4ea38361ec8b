package dev.calve.jobs.convert;

import dev.calve.core.finding.Code;
import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;

/**
 * The checks that precede verification. Tests switch them off, or damage the result, to prove that
 * verification alone stops a wrong table.
 */
public interface Safeguards extends Serializable {
  Safeguards ALL = new Safeguards() {};

  /**
   * Whether a cause for rewriting is looked for. {@code READS_DIFFERENTLY} stands for the trial
   * reads.
   */
  default boolean looksFor(Code cause) {
    return true;
  }

  /** What goes into a manifest for a file. */
  default List<DataFile> entries(DataFile file, PartitionSpec spec) {
    return List.of(file);
  }
}
