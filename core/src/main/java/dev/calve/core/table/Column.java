package dev.calve.core.table;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A column, with its type in Hive's notation. */
public record Column(String name, String type, @Nullable String comment) implements Serializable {}
