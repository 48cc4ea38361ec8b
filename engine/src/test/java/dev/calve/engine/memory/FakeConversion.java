package dev.calve.engine.memory;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.job.VerifyJob;
import dev.calve.core.request.Options;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Plan;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.storage.InMemoryOperations;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.PartitionPages;
import dev.calve.storage.source.SourceFile;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Answers a {@link ConvertJob} and a {@link VerifyJob}. Every file is referenced where it lies. */
record FakeConversion(InMemoryStorage storage, Clock clock) {
  /** Nothing here is worth waiting or compressing for. */
  private static final Map<String, String> QUICK =
      Map.of(
          TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "0",
          TableProperties.COMMIT_MAX_RETRY_WAIT_MS, "0",
          TableProperties.MANIFEST_COMPRESSION, "uncompressed");

  ConvertJob.Result convert(ConvertJob job) {
    Source source = Source.of(job.table());
    List<Partition> partitions =
        job.partitions().stream()
            .flatMap(page -> PartitionPages.read(storage, page).stream())
            .toList();
    List<SourceFile> listed =
        partitions.stream()
            .flatMap(
                partition -> FileSelector.of(storage, source).select(partition).files().stream())
            .toList();
    Plan plan =
        new Plan(
            Plan.Strategy.REFERENCE,
            source.partitioned() ? partitions.size() : 0,
            listed.size(),
            listed.stream().mapToLong(SourceFile::size).sum(),
            0,
            0,
            listed.stream()
                .map(file -> Instant.ofEpochMilli(file.modifiedMillis()))
                .max(Comparator.naturalOrder())
                .orElse(null),
            columns(job.table())
                .map(
                    column ->
                        new Plan.ColumnPlan(column.name(), column.type(), icebergType(column)))
                .toList(),
            null);
    if (job.output() == null) {
      return new ConvertJob.Result(plan, List.of(), null, null, 0, 0);
    }

    Map<UUID, InventoryEntry> removed = new LinkedHashMap<>();
    if (job.base() != null) {
      inventory(job.base()).forEach(entry -> removed.put(entry.file().identity(), entry));
    }
    List<InventoryEntry> inventory = new ArrayList<>();
    for (SourceFile file : listed) {
      InventoryEntry known = removed.remove(file.identity());
      int rows = TextFile.read(storage.files(), file.location()).rows().size();
      inventory.add(
          known != null
              ? known.kept()
              : new InventoryEntry(file, "text", rows, file.location(), true));
    }
    List<InventoryEntry> added = inventory.stream().filter(InventoryEntry::fresh).toList();
    TableMetadata staged = stage(job, added, removed.values());
    StagedMetadata stagedMetadata =
        new StagedMetadata(
            staged.metadataFileLocation(),
            staged.currentSnapshot().snapshotId(),
            inventory.isEmpty()
                ? List.of()
                : List.of(InventoryPages.write(storage, job.output().inventoryFolder(), inventory)),
            listed.stream()
                .map(ListingDigest::of)
                .reduce(ListingDigest.EMPTY, ListingDigest::plus)
                .text(),
            false,
            List.of());
    return new ConvertJob.Result(
        plan,
        List.of(),
        stagedMetadata,
        evidence(job.options(), plan.partitions(), inventory),
        added.size(),
        removed.size());
  }

  VerifyJob.Result verify(VerifyJob job) {
    new IcebergFiles(storage.files(), job.staged().metadata()).requireMetadata();
    List<InventoryEntry> inventory = inventory(job.staged());
    return new VerifyJob.Result(
        evidence(job.options(), job.partitions(), inventory),
        inventory.stream()
            .map(InventoryEntry::file)
            .filter(file -> !file.unchanged(storage))
            .map(
                file ->
                    Finding.blocker(
                        Code.VERIFICATION_FAILED, file.location() + " has changed.", "Sync."))
            .toList());
  }

  private List<InventoryEntry> inventory(StagedMetadata stagedMetadata) {
    return stagedMetadata.inventory().stream()
        .flatMap(page -> InventoryPages.read(storage, page).stream())
        .toList();
  }

  private Evidence evidence(Options options, long partitions, List<InventoryEntry> inventory) {
    long rows = inventory.stream().mapToLong(InventoryEntry::rows).sum();
    return new Evidence(
        options.verify(),
        clock.instant(),
        partitions,
        inventory.size(),
        rows,
        1,
        inventory.size(),
        rows,
        0,
        "0",
        List.of());
  }

  /** One snapshot on top of the base, in the attempt's own folder. */
  private TableMetadata stage(
      ConvertJob job, List<InventoryEntry> added, Collection<InventoryEntry> removed) {
    TableOperations staging =
        new InMemoryOperations(start(job), storage.io(), job.output().metadataFolder());
    Table table = new BaseTable(staging, "staged");
    if (removed.isEmpty()) {
      AppendFiles append = table.newFastAppend();
      added.forEach(entry -> append.appendFile(dataFile(table.spec(), entry)));
      append.set(StagedMetadata.SUMMARY_MARK, "true").commit();
    } else {
      OverwriteFiles overwrite = table.newOverwrite();
      removed.forEach(entry -> overwrite.deleteFile(dataFile(table.spec(), entry)));
      added.forEach(entry -> overwrite.addFile(dataFile(table.spec(), entry)));
      overwrite.set(StagedMetadata.SUMMARY_MARK, "true").commit();
    }
    TableMetadata staged = staging.current();
    String location =
        staging.metadataFileLocation(
            "%05d-%s.metadata.json".formatted(staged.lastSequenceNumber() - 1, UUID.randomUUID()));
    TableMetadataParser.overwrite(staged, storage.io().newOutputFile(location));
    return TableMetadata.buildFrom(staged).discardChanges().withMetadataLocation(location).build();
  }

  private TableMetadata start(ConvertJob job) {
    TableMetadata base =
        job.base() == null ? null : TableMetadataParser.read(storage.io(), job.base().metadata());
    Schema schema =
        base == null
            ? schema(job.table())
            : TypeUtil.reassignOrRefreshIds(schema(job.table()), base.schema());
    Map<String, String> properties = new HashMap<>(QUICK);
    properties.putAll(job.output().properties());
    properties.put(
        TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(schema)));
    if (base != null) {
      return TableMetadata.buildFrom(base)
          .setCurrentSchema(schema, schema.highestFieldId())
          .setProperties(properties)
          .build();
    }
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    job.table().partitionKeys().forEach(key -> spec.identity(key.name()));
    return TableMetadata.newTableMetadata(
        schema, spec.build(), SortOrder.unsorted(), job.output().location(), properties);
  }

  private static Schema schema(HiveTable table) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (Column column : columns(table).toList()) {
      fields.add(
          Types.NestedField.optional(
              fields.size() + 1, column.name(), Types.fromPrimitiveString(icebergType(column))));
    }
    return new Schema(fields);
  }

  private static Stream<Column> columns(HiveTable table) {
    return Stream.concat(table.layout().columns().stream(), table.partitionKeys().stream());
  }

  private static String icebergType(Column column) {
    return column.type().replace("bigint", "long").replaceAll("(tiny|small)int", "int");
  }

  private static DataFile dataFile(PartitionSpec spec, InventoryEntry entry) {
    SourceFile file = entry.file();
    PartitionKey partition = new PartitionKey(spec, spec.schema());
    for (int i = 0; i < file.partition().size(); i++) {
      partition.set(i, file.partition().get(i));
    }
    return IcebergFiles.dataFile(spec, partition, file.location(), file.size(), entry.rows());
  }
}
