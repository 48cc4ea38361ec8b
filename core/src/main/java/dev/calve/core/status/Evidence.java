package dev.calve.core.status;

import dev.calve.core.request.VerifyLevel;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a verification covered. All files and rows are accounted for; some or all are compared.
 *
 * @param checksum of the compared rows, whatever their order
 * @param readers what read the source's side of the comparison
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
    String checksum,
    List<String> readers) {
  public Evidence {
    // Older records lack it.
    readers = Objects.requireNonNullElse(readers, List.of());
  }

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
        HexFormat.of().toHexDigits(sum),
        Stream.concat(readers.stream(), earlier.readers.stream()).distinct().sorted().toList());
  }
}
