package dev.calve.core.request;

import dev.calve.core.finding.Code;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a table is converted.
 *
 * @param sourceZone the zone of wall-clock values; UTC where none was chosen
 * @param root where calve writes, if not beside the table
 */
public record Options(
    boolean allowRewrite,
    VerifyLevel verify,
    Set<Code> accept,
    Timestamps timestamps,
    @Nullable ZoneId sourceZone,
    Calendar calendar,
    @Nullable String root)
    implements Serializable {
  public static final Options DEFAULTS =
      new Options(false, VerifyLevel.SAMPLE, Set.of(), Timestamps.AUTO, null, Calendar.AUTO, null);
}
