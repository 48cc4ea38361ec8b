package dev.calve.core.status;

import java.time.Instant;

/** One thing that happened to a table. */
public record HistoryEntry(Instant at, Phase phase, String message) {}
