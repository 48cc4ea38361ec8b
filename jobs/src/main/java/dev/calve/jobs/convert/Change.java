package dev.calve.jobs.convert;

import dev.calve.jobs.inspect.Inspected;
import dev.calve.storage.source.InventoryEntry;
import java.io.Serializable;

/**
 * What became of a file since the metadata that a job builds on. Without one, every file is added.
 */
sealed interface Change extends Serializable {
  record Kept(InventoryEntry entry) implements Change {}

  record Removed(InventoryEntry entry) implements Change {}

  record Added(Inspected inspected) implements Change {}
}
