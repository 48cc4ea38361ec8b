package dev.calve.catalog.rest;

import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.core.table.TableName;
import dev.calve.storage.InMemoryOperations;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** A table of a REST catalog, whose files calve reads and writes with its own credentials. */
final class RestOperations implements TableOperations {
  private final RestCatalog catalog;
  private final TableName name;
  private final FileIO io;
  private final Runnable committed;
  private TableMetadata current;

  /**
   * @param committed runs after each commit
   */
  RestOperations(
      RestCatalog catalog, TableName name, TableMetadata start, FileIO io, Runnable committed) {
    this.catalog = catalog;
    this.name = name;
    this.current = start;
    this.io = io;
    this.committed = committed;
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    String record = current.property(Handover.RECORD, "");
    TableMetadata now =
        catalog
            .load(name)
            .filter(found -> found.property(Handover.RECORD, "").equals(record))
            .orElseThrow(() -> GuardedUpdate.changed(name));
    // Iceberg's transactions compare versions by identity.
    if (!now.metadataFileLocation().equals(current.metadataFileLocation())) {
      current = now;
    }
    return current;
  }

  /**
   * The protocol cannot guard by the metadata file, so calve looks at that first, and has the
   * catalog guard the rows, the schema and the spec.
   */
  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    if (!refresh().metadataFileLocation().equals(base.metadataFileLocation())) {
      throw GuardedUpdate.changed(name);
    }
    List<UpdateRequirement> guards =
        new ArrayList<>(UpdateRequirements.forUpdateTable(base, next.changes()));
    guards.add(
        new UpdateRequirement.AssertRefSnapshotID(
            SnapshotRef.MAIN_BRANCH,
            base.currentSnapshot() == null ? null : base.currentSnapshot().snapshotId()));
    guards.add(new UpdateRequirement.AssertCurrentSchemaID(base.currentSchemaId()));
    guards.add(new UpdateRequirement.AssertDefaultSpecID(base.defaultSpecId()));
    current = catalog.commit(name, new UpdateTableRequest(guards, next.changes()));
    committed.run();
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String file) {
    return new InMemoryOperations(current, io).metadataFileLocation(file);
  }

  @Override
  public LocationProvider locationProvider() {
    return new InMemoryOperations(current, io).locationProvider();
  }
}
