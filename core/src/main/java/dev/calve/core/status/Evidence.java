package dev.calve.core.status;

import dev.calve.core.request.VerifyLevel;
import java.time.Instant;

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
    String checksum) {}
