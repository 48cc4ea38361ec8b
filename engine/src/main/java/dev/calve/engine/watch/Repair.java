package dev.calve.engine.watch;

import dev.calve.catalog.Catalog;
import dev.calve.core.Units;
import dev.calve.core.status.Phase;
import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.cutover.CatchUp;
import dev.calve.engine.cutover.Converted;
import dev.calve.engine.listing.Drift;
import dev.calve.engine.record.Marks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;

/** {@code sync} on a converted table: takes in late files, and restores its guards. */
public final class Repair {
  private Repair() {}

  /** Returns whether there was anything to do. */
  public static boolean run(Work work, Converted table) {
    List<String> done = new ArrayList<>();
    Drift drift = table.drift();
    boolean overwrites = drift.replaced().any();
    boolean changed = drift.any();
    List<DataFile> lost = Watch.lostOwnFiles(table);
    lost.forEach(file -> drift.missing().add(file.location()));
    if (drift.missing().any() && !work.request().lifecycle().dropMissing()) {
      throw new Blocked(List.of(Watch.missing(drift.missing())), null);
    }
    if (changed) {
      done.add(new CatchUp(work, table).takeIn(table.partitions(false), overwrites).change());
    }
    BaseTable live = new BaseTable(table.operations(), work.table().toString());
    if (!lost.isEmpty()) {
      DeleteFiles delete = live.newDelete();
      lost.forEach(delete::deleteFile);
      delete.commit();
      done.add("forgot " + Units.count(lost.size(), "lost file"));
    }
    if (Watch.gcEnabled(table.metadata()) || Watch.unfenced(table)) {
      // Any commit of calve's own to a converted table fences its entry again.
      UpdateProperties guards =
          live.updateProperties()
              .set(TableProperties.GC_ENABLED, "false")
              .set(Marks.REFENCED, Instant.now().toString());
      if (work.catalog().kind() == Catalog.Kind.METASTORE) {
        guards.set("engine.hive.enabled", "true");
      }
      guards.commit();
      done.add("restored the table's guards");
    }
    if (!done.isEmpty()) {
      table
          .record()
          .journal()
          .add(
              Phase.CONVERTED,
              "Synced: " + String.join("; ", done) + ".",
              UnaryOperator.identity());
      table
          .record()
          .attempts()
          .discardAbandoned(
              table
                  .record()
                  .attempts()
                  .named(Marks.BUILD, table.operations().refresh().properties())
                  .id());
    }
    return !done.isEmpty();
  }
}
