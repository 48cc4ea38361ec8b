package dev.calve.service.store;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.calve.core.status.TableStatus;
import dev.calve.core.warehouse.Readiness;
import dev.calve.core.warehouse.Wave;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A status, and what only the service knows of its table.
 *
 * @param bytes its size as last measured or as the catalog states it; 0 if not known
 * @param seenAt when it was last read from the catalog; not in lists
 */
public record TableView(
    @JsonUnwrapped TableStatus status,
    Readiness readiness,
    @Nullable Wave wave,
    long bytes,
    @Nullable Instant seenAt,
    @Nullable Assessment assessment) {}
