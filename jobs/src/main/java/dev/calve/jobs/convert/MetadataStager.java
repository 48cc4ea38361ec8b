package dev.calve.jobs.convert;

import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.settings.CalveSettings;
import dev.calve.jobs.inspect.ReaderLimits;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.storage.InMemoryOperations;
import dev.calve.storage.LiveFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/** An Iceberg table that no catalog knows: commits stay in memory until the metadata is written. */
final class MetadataStager {
  private final FileIO io;
  private final String folder;
  private final InMemoryOperations operations;

  MetadataStager(
      ConversionContext conversion,
      ConvertJob.Output output,
      @Nullable TableMetadata base,
      NameMapping mapping,
      Map<String, String> defaults) {
    this.io = conversion.storage().io();
    this.folder = output.metadataFolder();
    TargetSchema target = conversion.target();
    Map<String, String> properties = new HashMap<>(defaults);
    properties.putAll(output.properties());
    if (ReaderLimits.readBy(conversion, CalveSettings.Reader.SNOWFLAKE)) {
      properties.put(TableProperties.DEFAULT_FILE_FORMAT, "parquet");
    }
    properties.put(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(mapping));
    TableMetadata start;
    if (base == null) {
      properties.put(TableProperties.FORMAT_VERSION, Integer.toString(Builder.FORMAT_VERSION));
      start =
          TableMetadata.newTableMetadata(
              target.schema(), target.spec(), SortOrder.unsorted(), output.location(), properties);
    } else {
      start =
          TableMetadata.buildFrom(base)
              .setCurrentSchema(
                  target.schema(), Math.max(base.lastColumnId(), target.schema().highestFieldId()))
              .setProperties(properties)
              .build();
    }
    operations = new InMemoryOperations(start, io, folder);
  }

  /** Makes one snapshot, and returns the metadata as it was written. */
  TableMetadata stage(Builder.Built built, Set<String> withdrawn) {
    Table table = new BaseTable(operations, "staged");
    if (withdrawn.isEmpty()) {
      AppendFiles append = table.newFastAppend();
      built.manifests().forEach(append::appendManifest);
      // Iceberg does not add up an appended manifest's sizes, and would give the table none.
      append.set(SnapshotSummary.ADDED_FILE_SIZE_PROP, Long.toString(built.bytes()));
      append.set(StagedMetadata.SUMMARY_MARK, "true").commit();
    } else {
      overwrite(table, built.manifests(), withdrawn);
    }

    TableMetadata current = operations.current();
    String location =
        operations.metadataFileLocation(
            "%05d-%s.metadata.json".formatted(current.lastSequenceNumber() - 1, UUID.randomUUID()));
    TableMetadataParser.overwrite(current, io.newOutputFile(location));
    return TableMetadata.buildFrom(current).discardChanges().withMetadataLocation(location).build();
  }

  private void overwrite(Table table, List<ManifestFile> added, Set<String> withdrawn) {
    OverwriteFiles overwrite = table.newOverwrite();
    LiveFiles.of(table)
        .plan(
            task -> {
              if (withdrawn.contains(task.file().location())) {
                overwrite.deleteFile(task.file());
              }
            });
    for (ManifestFile manifest : added) {
      // Only a snapshot completes a manifest's entries, so they are read through a scratch one.

      Table scratch =
          new BaseTable(new InMemoryOperations(operations.current(), io, folder), "scratch");
      scratch.newFastAppend().appendManifest(manifest).commit();
      SnapshotChanges.builderFor(scratch).build().addedDataFiles().forEach(overwrite::addFile);
      io.deleteFile(scratch.currentSnapshot().manifestListLocation());
      io.deleteFile(manifest.path());
    }

    overwrite.set(StagedMetadata.SUMMARY_MARK, "true").commit();
  }
}
