package dev.calve.jobs.convert;

import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.Mirror;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.schema.TargetSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/** An Iceberg table that no catalog knows: commits stay in memory until the metadata is written. */
final class Staging implements TableOperations {
  private final FileIO io;
  private final ConvertJob.Output output;
  private TableMetadata current;

  Staging(
      Conversion conversion,
      ConvertJob.Output output,
      @Nullable TableMetadata base,
      NameMapping mapping,
      Map<String, String> defaults) {
    this.io = conversion.storage().io();
    this.output = output;
    TargetSchema target = conversion.target();
    Map<String, String> properties = new HashMap<>(defaults);
    properties.putAll(output.properties());
    properties.put(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(mapping));
    if (base == null) {
      properties.put(TableProperties.FORMAT_VERSION, Integer.toString(Builder.FORMAT_VERSION));
      current =
          TableMetadata.newTableMetadata(
              target.schema(), target.spec(), SortOrder.unsorted(), output.location(), properties);
    } else {
      current =
          TableMetadata.buildFrom(base)
              .setCurrentSchema(
                  target.schema(), Math.max(base.lastColumnId(), target.schema().highestFieldId()))
              .setProperties(properties)
              .build();
    }
  }

  /** Makes one snapshot, and returns the metadata as it was written. */
  TableMetadata stage(List<ManifestFile> added, Set<String> withdrawn) {
    Table table = new BaseTable(this, "staged");
    if (withdrawn.isEmpty()) {
      AppendFiles append = table.newFastAppend();
      added.forEach(append::appendManifest);
      append.set(Mirror.SUMMARY_MARK, "true").commit();
    } else {
      overwrite(table, added, withdrawn);
    }

    String location =
        metadataFileLocation(
            "%05d-%s.metadata.json".formatted(current.lastSequenceNumber() - 1, UUID.randomUUID()));
    TableMetadataParser.overwrite(current, io.newOutputFile(location));
    return TableMetadata.buildFrom(current).discardChanges().withMetadataLocation(location).build();
  }

  private void overwrite(Table table, List<ManifestFile> added, Set<String> withdrawn) {
    OverwriteFiles overwrite = table.newOverwrite();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        if (withdrawn.contains(task.file().location())) {
          overwrite.deleteFile(task.file());
        }
      }
      for (ManifestFile manifest : added) {
        // Only a snapshot can complete a manifest's entries, so they are read through a scratch
        // one.
        Table scratch = new BaseTable(new Staging(this), "scratch");
        scratch.newFastAppend().appendManifest(manifest).commit();
        SnapshotChanges.builderFor(scratch).build().addedDataFiles().forEach(overwrite::addFile);
        io.deleteFile(scratch.currentSnapshot().manifestListLocation());
        io.deleteFile(manifest.path());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    overwrite.set(Mirror.SUMMARY_MARK, "true").commit();
  }

  private Staging(Staging other) {
    this.io = other.io;
    this.output = other.output;
    this.current = other.current;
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
    return output.metadataFolder() + "/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(output.location(), Map.of());
  }
}
