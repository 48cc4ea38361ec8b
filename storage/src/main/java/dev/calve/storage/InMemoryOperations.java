package dev.calve.storage;

import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.LocationUtil;

/** An Iceberg table whose commits reach no catalog. They write manifests, but no metadata file. */
public final class InMemoryOperations implements TableOperations {
  private final FileIO io;
  private final String metadataFolder;
  private TableMetadata current;

  /** Manifests go where the table's other writers put them. */
  public InMemoryOperations(TableMetadata start, FileIO io) {
    this(
        start,
        io,
        start.property(TableProperties.WRITE_METADATA_LOCATION, start.location() + "/metadata"));
  }

  public InMemoryOperations(TableMetadata start, FileIO io, String metadataFolder) {
    this.current = start;
    this.io = io;
    this.metadataFolder = LocationUtil.stripTrailingSlash(metadataFolder);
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
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return metadataFolder + "/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), current.properties());
  }
}
