package dev.calve.engine.watch;

import dev.calve.core.Units;
import dev.calve.core.status.Phase;
import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.cutover.CatchUp;
import dev.calve.engine.cutover.Converted;
import dev.calve.engine.cutover.Guards;
import dev.calve.engine.listing.Drift;
import dev.calve.engine.record.Marks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;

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
    if (Guards.gcEnabled(table) || Guards.unfenced(table)) {
      Guards.raise(table);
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
