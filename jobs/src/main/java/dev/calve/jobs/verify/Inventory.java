package dev.calve.jobs.verify;

import dev.calve.jobs.JobContext;
import dev.calve.jobs.Site;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/** Spreads a mirror's inventory over the cluster. */
public final class Inventory {
  private Inventory() {}

  public static JavaRDD<InventoryEntry> read(JobContext job, List<String> pages) {
    Site site = job.site();
    return job.distribute(pages)
        .flatMap(page -> InventoryPages.read(site.storage(), page).iterator());
  }
}
