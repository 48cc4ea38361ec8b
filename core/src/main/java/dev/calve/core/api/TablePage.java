package dev.calve.core.api;

import dev.calve.core.status.TableStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tables in the order of their names.
 *
 * @param next the {@code after} of the next page, if there is one
 */
public record TablePage(List<TableStatus> tables, @Nullable String next) {}
