package dev.calve.core.status;

import dev.calve.core.table.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far the Hive table that follows a converted one has come. The field names are public.
 *
 * @param snapshotId the last snapshot that it holds in full
 * @param behindSince the time of the first commit that it lacks; null if it lacks none
 * @param lagSeconds how long ago that was when the status was read, or 0
 */
public record MirrorStatus(
    TableName table, @Nullable Long snapshotId, @Nullable Instant behindSince, long lagSeconds) {

  /** The property by which a mirror names the table that it follows. */
  public static final String MIRROR_OF = "calve.mirror-of";

  /** Whether there is a mirror, and it lacks nothing. */
  public static boolean current(@Nullable MirrorStatus mirror) {
    return mirror != null && mirror.behindSince == null;
  }
}
