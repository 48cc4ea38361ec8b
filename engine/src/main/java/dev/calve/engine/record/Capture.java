package dev.calve.engine.record;

import dev.calve.catalog.api.Entry;
import dev.calve.core.schema.Source;
import java.time.Instant;
import java.util.List;

/**
 * A Hive table's definition and partitions at one moment. A rollback restores it.
 *
 * @param partitions the files that hold them, page by page
 */
public record Capture(Instant at, Entry entry, List<String> partitions, long partitionCount) {
  public Source source() {
    return Source.of(entry.table());
  }
}
