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
 * @param rewriteAll whether every file is copied, so that the result needs no old folder
 * @param target the REST catalog that gets the table
 */
public record Options(
    boolean allowRewrite,
    VerifyLevel verify,
    Set<Code> accept,
    Timestamps timestamps,
    @Nullable ZoneId sourceZone,
    Calendar calendar,
    @Nullable String root,
    boolean rewriteAll,
    @Nullable String target)
    implements Serializable {
  public static final Options DEFAULTS =
      new Options(false, VerifyLevel.SAMPLE, Set.of(), Timestamps.AUTO, null, Calendar.AUTO, null);

  public Options {
    allowRewrite |= rewriteAll;
  }

  public Options(
      boolean allowRewrite,
      VerifyLevel verify,
      Set<Code> accept,
      Timestamps timestamps,
      @Nullable ZoneId sourceZone,
      Calendar calendar,
      @Nullable String root) {
    this(allowRewrite, verify, accept, timestamps, sourceZone, calendar, root, false, null);
  }

  public Options withRewriteAll(boolean all) {
    return new Options(
        allowRewrite, verify, accept, timestamps, sourceZone, calendar, root, all, target);
  }

  /** These options, with a target if they have none. */
  public Options orTarget(@Nullable String url) {
    return new Options(
        allowRewrite,
        verify,
        accept,
        timestamps,
        sourceZone,
        calendar,
        root,
        rewriteAll,
        target != null ? target : url);
  }
}
