package dev.calve.engine.record;

import dev.calve.core.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The journal's note of a {@link RollbackPlan}. The plan can be finished for as long as the catalog
 * entry points at its metadata, and must be undone once it does not.
 *
 * @param metadata the Iceberg metadata file whose rows the plan keeps; empty once the entry was
 *     lost
 * @param readyAs the table's name once files and partitions were in place; null until then
 */
public record RollbackClaim(
    String id, String metadata, boolean toCutover, @Nullable TableName readyAs) {}
