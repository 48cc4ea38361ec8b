package dev.calve.core.evolve;

import dev.calve.core.Units;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an evolution does, or did. The field names are public.
 *
 * @param changes each as a short phrase, such as "add column city string"
 * @param reason the rule and the numbers behind a policy's decision
 * @param partitionBy the spec afterwards
 */
public record EvolutionPlan(
    List<String> changes,
    @Nullable String reason,
    List<String> partitionBy,
    long filesToRewrite,
    long bytesToRewrite) {
  public boolean hasWork() {
    return !changes.isEmpty() || filesToRewrite > 0;
  }

  /** As in "partition by hour(ts) instead of dt; rewrite 12 files (3 GiB)". */
  public String describe() {
    List<String> parts = new ArrayList<>(changes);
    if (filesToRewrite > 0) {
      parts.add(
          "rewrite %s (%s)"
              .formatted(Units.count(filesToRewrite, "file"), Units.bytes(bytesToRewrite)));
    }
    return String.join("; ", parts);
  }
}
