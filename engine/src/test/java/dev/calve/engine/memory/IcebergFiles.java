package dev.calve.engine.memory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;

/** Reads and writes the rows of one version of an Iceberg table, by the rules of Iceberg's spec. */
public final class IcebergFiles {
  private final FileTree files;
  private final TableMetadata metadata;
  private final FileIO io;
  private final NameMapping mapping;
  private List<FileScanTask> tasks;

  IcebergFiles(FileTree files, String metadataLocation) {
    this.files = files;
    this.io = new InMemoryStorage(files).io();
    this.metadata = TableMetadataParser.read(io, metadataLocation);
    this.mapping =
        NameMappingParser.fromJson(metadata.property(TableProperties.DEFAULT_NAME_MAPPING, "[]"));
  }

  public TableMetadata metadata() {
    return metadata;
  }

  /** The live data files, which are planned once. */
  public List<FileScanTask> tasks() {
    if (tasks == null) {
      Table table = new BaseTable(new StaticTableOperations(metadata, io, null), "read");
      List<FileScanTask> planned = new ArrayList<>();
      try (CloseableIterable<FileScanTask> all = table.newScan().planFiles()) {
        all.forEach(planned::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      tasks = planned;
    }
    return tasks;
  }

  /** Throws {@link NotFoundException} if the table's metadata is no longer whole. */
  public void requireMetadata() {
    Snapshot current = metadata.currentSnapshot();
    Stream.concat(
            Stream.of(metadata.metadataFileLocation(), current.manifestListLocation()),
            current.allManifests(io).stream().map(manifest -> manifest.path()))
        .forEach(location -> io.newInputFile(location).getLength());
  }

  public List<Map<String, String>> rows() {
    requireMetadata();
    return rows(tasks());
  }

  List<Map<String, String>> rows(List<FileScanTask> some) {
    return some.stream().flatMap(task -> rowsByPosition(task).values().stream()).toList();
  }

  /** A file's rows in the current schema, without the deleted ones. */
  Map<Integer, Map<String, String>> rowsByPosition(FileScanTask task) {
    TextFile file = TextFile.read(files, task.file().location());
    Map<Integer, Map<String, String>> rows = new TreeMap<>();
    for (Map<String, String> stored : file.rows()) {
      Map<String, String> row = new TreeMap<>();
      for (TextFile.Field field : file.fields()) {
        put(row, id(field), stored.get(field.name()));
      }
      PartitionUtil.constantsMap(task).forEach((id, value) -> put(row, id, value));
      rows.put(rows.size(), row);
    }
    for (DeleteFile deletes : task.deletes()) {
      List<String> lines = TextFile.lines(files, deletes.location());
      if (lines.get(0).equals(task.file().location())) {
        rows.remove(Integer.parseInt(lines.get(1)));
      }
    }
    return rows;
  }

  private int id(TextFile.Field field) {
    MappedField mapped = mapping.find(field.name());
    return field.id() != TextFile.Field.NO_ID || mapped == null ? field.id() : mapped.id();
  }

  private void put(Map<String, String> row, int id, Object value) {
    Types.NestedField column = metadata.schema().findField(id);
    if (column != null && value != null) {
      row.put(column.name(), value.toString());
    }
  }

  /** Writes one file for each partition of the current spec. Nothing is committed. */
  List<DataFile> write(List<Map<String, String>> rows) {
    Map<PartitionKey, List<Map<String, String>>> partitions = new LinkedHashMap<>();
    rows.forEach(
        row ->
            partitions
                .computeIfAbsent(partition(metadata.spec(), row), key -> new ArrayList<>())
                .add(row));
    List<DataFile> written = new ArrayList<>();
    partitions.forEach(
        (partition, own) -> {
          byte[] content = TextFile.forIceberg(metadata.schema(), own).bytes();
          written.add(
              DataFiles.builder(metadata.spec())
                  .copy(
                      dataFile(
                          metadata.spec(), partition, store(content), content.length, own.size()))
                  .withMetrics(keyMetrics(own))
                  .build());
        });
    return written;
  }

  /** The bounds of Hive's partition key, and of no other column. */
  private Metrics keyMetrics(List<Map<String, String>> rows) {
    Types.NestedField key = metadata.schema().findField(HiveClient.KEY);
    List<ByteBuffer> days =
        rows.stream()
            .flatMap(row -> Stream.ofNullable(row.get(HiveClient.KEY)))
            .sorted()
            .map(day -> Conversions.toByteBuffer(Types.StringType.get(), day))
            .toList();
    return key == null || days.size() < rows.size()
        ? new Metrics((long) rows.size(), null, null, null, null)
        : new Metrics(
            (long) rows.size(),
            null,
            null,
            Map.of(key.fieldId(), 0L),
            null,
            Map.of(key.fieldId(), days.get(0)),
            Map.of(key.fieldId(), days.get(days.size() - 1)));
  }

  DeleteFile writePositionDelete(FileScanTask task, int position) {
    byte[] content = (task.file().location() + "\n" + position).getBytes(StandardCharsets.UTF_8);
    return FileMetadata.deleteFileBuilder(task.spec())
        .ofPositionDeletes()
        .withPath(store(content))
        .withPartition(task.file().partition())
        .withReferencedDataFile(task.file().location())
        .withFileSizeInBytes(content.length)
        .withRecordCount(1)
        .build();
  }

  private String store(byte[] content) {
    String location = metadata.location() + "/data/" + UUID.randomUUID() + ".parquet";
    files.write(location, content);
    return location;
  }

  static PartitionKey partition(PartitionSpec spec, Map<String, String> row) {
    GenericRecord record = GenericRecord.create(spec.schema());
    for (Types.NestedField column : spec.schema().columns()) {
      String text = row.get(column.name());
      if (text != null) {
        record.setField(column.name(), Conversions.fromPartitionString(column.type(), text));
      }
    }
    PartitionKey key = new PartitionKey(spec, spec.schema());
    key.partition(record);
    return key;
  }

  static DataFile dataFile(
      PartitionSpec spec, StructLike partition, String location, long size, long rows) {
    return DataFiles.builder(spec)
        .withPath(location)
        .withFormat(FileFormat.PARQUET)
        .withPartition(partition)
        .withFileSizeInBytes(size)
        .withRecordCount(rows)
        .build();
  }
}
