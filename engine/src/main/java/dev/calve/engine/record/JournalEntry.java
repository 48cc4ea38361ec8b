package dev.calve.engine.record;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a table's journal.
 *
 * @param entryVersion the version of the catalog entry that a refusal or a failure was about
 */
public record JournalEntry(
    long number,
    Instant at,
    Phase phase,
    String message,
    List<Finding> findings,
    @Nullable Plan plan,
    @Nullable String entryVersion,
    @JsonProperty("standing") JournalState state) {}
