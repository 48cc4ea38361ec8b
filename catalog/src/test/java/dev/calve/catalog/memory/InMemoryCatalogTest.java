package dev.calve.catalog.memory;

import dev.calve.catalog.CatalogContract;
import dev.calve.catalog.Fault;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The model test is worth only as much as its catalog is like the real ones. */
class InMemoryCatalogTest extends CatalogContract {
  private final Entries entries = new Entries();
  private final AtomicInteger faultsLeft = new AtomicInteger();
  private Fault fault;

  InMemoryCatalog.Like like() {
    return InMemoryCatalog.Like.METASTORE;
  }

  @BeforeAll
  void open(@TempDir Path folder) {
    warehouse = folder;
    catalog = new InMemoryCatalog(like(), entries, "file:" + folder, storage.io(), this::write);
  }

  private void write(String what, Runnable write) {
    boolean broken = faultsLeft.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    if (!broken || fault == Fault.REPLY_LOST) {
      write.run();
    }
    if (broken) {
      throw new GuardedUpdate.Unanswered("No reply to: " + what, new IOException());
    }
  }

  @Override
  protected void create(HiveTable table, List<Partition> partitions) {
    entries.put(table);
    if (table.view()) {
      entries.put(new View(table, "", "", Instant.EPOCH));
    }
    partitions.forEach(partition -> entries.putPartition(table.name(), partition));
  }

  @Override
  protected void set(TableName name, String key, String value) {
    entries.setProperty(name, key, value);
  }

  @Override
  protected void rename(TableName from, TableName to) {
    entries.rename(from, to);
  }

  @Override
  protected AtomicInteger inject(Fault fault, int times) {
    this.fault = fault;
    faultsLeft.set(times);
    return faultsLeft;
  }
}
