package dev.calve.core.api;

import dev.calve.core.table.TableName;
import java.util.List;

/** The tables that match a pattern, and the name of their catalog. */
public record Names(String catalog, List<TableName> tables) {}
