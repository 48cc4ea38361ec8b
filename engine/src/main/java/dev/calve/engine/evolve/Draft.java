package dev.calve.engine.evolve;

import dev.calve.core.CalveException;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** Table metadata in memory, on which Iceberg's own updates are tried and checked. */
final class Draft implements TableOperations {
  private TableMetadata current;

  Draft(TableMetadata start) {
    current = start;
  }

  /** Runs updates. What Iceberg has against them becomes a refusal that names the change. */
  void apply(String change, Consumer<Table> updates) {
    try {
      updates.accept(new BaseTable(this, "draft"));
    } catch (IllegalArgumentException | ValidationException | UnsupportedOperationException e) {
      throw new Refusal(
          "Iceberg cannot %s: %s".formatted(change, CalveException.describe(e)),
          "Leave that change out.");
    }
  }

  Schema schema() {
    return current.schema();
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
    throw noFiles();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    throw noFiles();
  }

  @Override
  public LocationProvider locationProvider() {
    throw noFiles();
  }

  private static IllegalStateException noFiles() {
    return new IllegalStateException("A draft has no files.");
  }
}
