package dev.calve.engine.steps;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.InPlaceCatalog;
import dev.calve.catalog.api.TargetCatalog;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import dev.calve.engine.api.ProgressListener;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * The steps' only way to write to the catalog. The request's listener, which holds the service's
 * lease, can call off each write.
 */
public final class CommitGate implements TargetCatalog, InPlaceCatalog {
  private final TargetCatalog target;
  private final InPlaceCatalog inPlace;
  private final ProgressListener listener;

  public CommitGate(TargetCatalog target, InPlaceCatalog inPlace, ProgressListener listener) {
    this.target = target;
    this.inPlace = inPlace;
    this.listener = listener;
  }

  /** Asks the listener ahead of work that only a write to the catalog can finish. */
  public void check() {
    listener.beforeCommit();
  }

  /** Asks it ahead of a conversion's swap, which counts towards the daily limit. */
  public void checkCutOver() {
    listener.beforeCutOver();
  }

  @Override
  public TableOperations operations(TableName name) {
    return guarding(target.operations(name));
  }

  @Override
  public TableOperations operations(HiveTable seen) {
    return guarding(target.operations(seen));
  }

  /** The same table, with the listener asked before each commit. */
  public TableOperations guarding(TableOperations table) {
    return new Gated(table);
  }

  /** Sets an Iceberg table's properties in one commit, which fails if the entry has moved on. */
  public void setProperties(Entry expected, Map<String, String> properties) {
    TableOperations table = operations(expected.table());
    TableMetadata base = table.current();
    table.commit(base, TableMetadata.buildFrom(base).setProperties(properties).build());
  }

  @Override
  public void register(
      TableName name,
      @Nullable String owner,
      TableMetadata staged,
      Map<String, String> parameters) {
    check();
    target.register(name, owner, staged, parameters);
  }

  @Override
  public void unregister(TableName name) {
    check();
    target.unregister(name);
  }

  @Override
  public void unregister(HiveTable seen) {
    check();
    target.unregister(seen);
  }

  @Override
  public TableOperations reopen(HiveTable seen) {
    return guarding(target.reopen(seen));
  }

  @Override
  public void replace(HiveTable seen, TableMetadata metadata) {
    check();
    target.replace(seen, metadata);
  }

  @Override
  public Map<String, String> fenceProperties() {
    return inPlace.fenceProperties();
  }

  @Override
  public void cutOver(Entry expected, TableMetadata staged, Map<String, String> parameters) {
    check();
    inPlace.cutOver(expected, staged, parameters);
  }

  @Override
  public void replacePartitions(Entry expected, Entry original, Iterable<List<Partition>> pages) {
    check();
    inPlace.replacePartitions(expected, original, pages);
  }

  @Override
  public void rollBack(Entry expected, Entry original, HiveTable definition) {
    check();
    inPlace.rollBack(expected, original, definition);
  }

  @Override
  public long commitWrite(Entry expected) {
    check();
    return inPlace.commitWrite(expected);
  }

  @Override
  public void recreate(Entry original, HiveTable definition) {
    check();
    inPlace.recreate(original, definition);
  }

  @Override
  public void alter(Entry expected, HiveTable definition) {
    check();
    inPlace.alter(expected, definition);
  }

  @Override
  public void alterView(View expected, View wanted) {
    check();
    inPlace.alterView(expected, wanted);
  }

  @Override
  public void relocate(Entry expected, HiveTable definition) {
    check();
    inPlace.relocate(expected, definition);
  }

  @Override
  public void relocatePartitions(Entry expected, List<Partition> partitions) {
    check();
    inPlace.relocatePartitions(expected, partitions);
  }

  private final class Gated implements TableOperations {
    private final TableOperations table;

    Gated(TableOperations table) {
      this.table = table;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
      check();
      table.commit(base, metadata);
    }

    @Override
    public TableMetadata current() {
      return table.current();
    }

    @Override
    public TableMetadata refresh() {
      return table.refresh();
    }

    @Override
    public FileIO io() {
      return table.io();
    }

    @Override
    public String metadataFileLocation(String name) {
      return table.metadataFileLocation(name);
    }

    @Override
    public LocationProvider locationProvider() {
      return table.locationProvider();
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
      return table.temp(uncommitted);
    }
  }
}
