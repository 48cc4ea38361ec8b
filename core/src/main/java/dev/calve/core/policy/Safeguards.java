package dev.calve.core.policy;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rule waits for before the two steps that touch other people: the cut-over and finalize.
 *
 * @param notifyBefore how long before either the owner hears of it; zero for no wait
 * @param finalizeAfter how long a converted table must have had no alarm; null for never
 */
public record Safeguards(
    boolean requireReadyClients, Duration notifyBefore, @Nullable Duration finalizeAfter) {
  public static final Safeguards NONE = new Safeguards(false, Duration.ZERO, null);

  private static final Duration FINALIZE_NOTICE = Duration.ofDays(1);

  /** A finalize cannot be undone, so it is announced even if the rule asks for no notice. */
  Duration noticeOfFinalize(Duration after) {
    return Collections.min(List.of(after, notifyBefore.isZero() ? FINALIZE_NOTICE : notifyBefore));
  }
}
