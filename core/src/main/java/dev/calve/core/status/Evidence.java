package dev.calve.core.status;

import dev.calve.core.request.VerifyLevel;
import java.time.Instant;
import java.util.HexFormat;

/**
 * What a verification covered. All files and rows are accounted for; some or all are compared.
 *
 * @param checksum of the compared rows, whatever their order
 */
public record Evidence(
    VerifyLevel level,
    Instant verifiedAt,
    long partitions,
    long files,
    long rows,
    long shapes,
    long filesCompared,
    long rowsCompared,
    long filteredReads,
    String checksum) {

  /** This verification of further files, counted together with that of the files before them. */
  public Evidence after(Evidence earlier) {
    long sum =
        HexFormat.fromHexDigitsToLong(checksum) + HexFormat.fromHexDigitsToLong(earlier.checksum);
    return new Evidence(
        level,
        verifiedAt,
        partitions,
        files,
        rows,
        Math.max(shapes, earlier.shapes),
        filesCompared + earlier.filesCompared,
        rowsCompared + earlier.rowsCompared,
        filteredReads + earlier.filteredReads,
        HexFormat.of().toHexDigits(sum));
  }
}
