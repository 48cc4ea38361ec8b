package dev.calve.engine.cutover;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * A table at one version, whose commits stay in memory until the caller commits them all at once.
 */
public final class Detached implements TableOperations {
  private final TableOperations live;
  private TableMetadata current;

  public Detached(TableOperations live, TableMetadata current) {
    this.live = live.temp(current);
    this.current = current;
  }

  public static void eachFile(Table table, Consumer<FileScanTask> visitor) {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(visitor);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    current = metadata;
  }

  @Override
  public FileIO io() {
    return live.io();
  }

  @Override
  public String metadataFileLocation(String name) {
    return live.metadataFileLocation(name);
  }

  @Override
  public LocationProvider locationProvider() {
    return live.locationProvider();
  }
}
