package dev.calve.engine.cutover;

import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.convert.Importer;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Build;
import org.apache.iceberg.TableMetadata;

/** Takes what Hive's writers changed after the swap into the live Iceberg table. */
public record CatchUp(Work work, Converted table) {

  /**
   * Builds and verifies the change, and commits it.
   *
   * @param overwrites whether removed files may have been replaced, rather than merely lost
   */
  public Build takeIn(Partitions partitions, boolean overwrites) {
    Build base = table.build();
    TableMetadata mirror = Replay.mirror(work.storage(), base);
    Build next =
        new Importer(work, table.record())
            .late(base, partitions, !Replay.sameMapping(table.metadata(), mirror));
    try {
      new Replay(work.storage(), table.operations(), base, next).commit(overwrites);
    } catch (Blocked blocked) {
      table.record().attempts().discard(next.id());
      throw blocked;
    }
    return next;
  }
}
