package dev.calve.jobs.evolve;

import dev.calve.jobs.Site;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/** An Iceberg table as one metadata file has it. It can place new files, but cannot commit. */
public final class FrozenTable {
  private FrozenTable() {}

  public static Table open(Site site, String metadataFile) {
    FileIO io = site.storage().io();
    TableMetadata metadata = TableMetadataParser.read(io, metadataFile);
    return new BaseTable(
        new StaticTableOperations(
            metadata,
            io,
            LocationProviders.locationsFor(metadata.location(), metadata.properties())),
        metadataFile);
  }
}
