package dev.calve.engine.memory;

import dev.calve.catalog.memory.Entries;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What Spark does with a Hive table of at most one partition key, which is {@link #KEY}. */
public final class HiveClient {
  public static final String KEY = "day";

  private final Entries entries;
  private final FileTree files;
  private int written;

  HiveClient(Entries entries, FileTree files) {
    this.entries = entries;
    this.files = files;
  }

  public void create(
      TableName name, String location, boolean managed, boolean partitioned, List<Column> columns) {
    if (managed && files.stat(location).isPresent()) {
      throw new IllegalStateException("LOCATION_ALREADY_EXISTS: " + files.walk(location));
    }
    files.createFolder(location);
    entries.put(
        new HiveTable(
            name,
            managed ? "MANAGED_TABLE" : "EXTERNAL_TABLE",
            managed,
            "billing",
            location,
            new Layout(
                columns,
                "MapredParquetInputFormat",
                "MapredParquetOutputFormat",
                "ParquetHiveSerDe",
                Map.of(),
                List.of()),
            partitioned ? List.of(new Column(KEY, "string", null)) : List.of(),
            managed ? Map.of() : Map.of("EXTERNAL", "TRUE")));
  }

  public void drop(HiveTable table) {
    if (table.managed()) {
      entries.partitions(table.name()).forEach(partition -> files.delete(partition.location()));
      files.delete(table.location());
    }
    entries.drop(table.name());
  }

  public void addColumn(HiveTable table, Column column) {
    Layout old = table.layout();
    Layout layout =
        new Layout(
            Stream.concat(old.columns().stream(), Stream.of(column)).toList(),
            old.inputFormat(),
            old.outputFormat(),
            old.serde(),
            old.serdeProperties(),
            old.bucketColumns());
    entries.put(
        new HiveTable(
            table.name(),
            table.type(),
            table.managed(),
            table.owner(),
            table.location(),
            layout,
            table.partitionKeys(),
            table.properties()));
  }

  /** Where a job that goes by path writes. */
  public static String usualFolder(HiveTable table, String day) {
    return usualFolder(table.location(), table, day);
  }

  public static String usualFolder(String root, HiveTable table, String day) {
    return root + (table.partitionKeys().isEmpty() ? "" : "/" + KEY + "=" + day);
  }

  /** Where a statement writes. */
  public String folder(HiveTable table, String day) {
    return partition(table, day).map(Partition::location).orElse(usualFolder(table, day));
  }

  /** Writes a file into a folder, tells no catalog, and returns its content. */
  public byte[] write(HiveTable table, String folder, List<Map<String, String>> rows) {
    byte[] content = TextFile.forHive(table.layout().columns(), rows).bytes();
    files.write(folder + "/part-" + written++, content);
    return content;
  }

  /** Registers a partition in its usual folder, if the entry has keys to take it by. */
  public void addPartition(HiveTable table, String day) {
    boolean keyed =
        entries
            .find(table.name())
            .filter(entry -> !entry.table().partitionKeys().isEmpty())
            .isPresent();
    if (keyed && partition(table, day).isEmpty()) {
      entries.putPartition(
          table.name(),
          new Partition(List.of(day), usualFolder(table, day), table.layout(), Map.of()));
    }
  }

  public void dropPartition(HiveTable table, String day) {
    if (table.managed()) {
      partition(table, day).ifPresent(partition -> files.delete(partition.location()));
    }
    entries.dropPartition(table.name(), List.of(day));
  }

  /** {@code MSCK REPAIR TABLE}. */
  public void repair(HiveTable table) {
    files.children(table.location()).stream()
        .filter(child -> child.folder() && child.name().startsWith(KEY + "="))
        .forEach(child -> addPartition(table, child.name().substring(KEY.length() + 1)));
  }

  public List<Map<String, String>> rows(HiveTable table) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (Partition partition : partitions(table)) {
      for (String file : dataFiles(partition)) {
        for (Map<String, String> row : read(table, file)) {
          partition.values().forEach(day -> row.put(KEY, day));
          rows.add(row);
        }
      }
    }
    return rows;
  }

  public List<String> dataFiles(HiveTable table) {
    return partitions(table).stream().flatMap(partition -> dataFiles(partition).stream()).toList();
  }

  private List<String> dataFiles(Partition partition) {
    return files.walk(partition.location()).stream()
        .filter(file -> !file.folder())
        .map(StoredFile::location)
        .filter(file -> !file.contains("/_") && !file.contains("/."))
        .toList();
  }

  /** Columns are found by name, and must have the declared type, as Spark's reader demands. */
  private List<Map<String, String>> read(HiveTable table, String location) {
    TextFile file = TextFile.read(files, location);
    for (TextFile.Field field : file.fields()) {
      Optional<Column> declared =
          table.layout().columns().stream()
              .filter(column -> column.name().equals(field.name()))
              .findFirst();
      if (declared.isEmpty()) {
        file.rows().forEach(row -> row.remove(field.name()));
      } else if (!declared.get().type().equals(field.type())) {
        throw new IllegalStateException(
            "Hive cannot read %s of %s as %s.".formatted(field, location, declared.get().type()));
      }
    }
    return file.rows();
  }

  private List<Partition> partitions(HiveTable table) {
    return table.partitionKeys().isEmpty()
        ? List.of(new Partition(List.of(), table.location(), table.layout(), Map.of()))
        : entries.partitions(table.name());
  }

  private Optional<Partition> partition(HiveTable table, String day) {
    return entries.partitions(table.name()).stream()
        .filter(partition -> partition.values().equals(List.of(day)))
        .findFirst();
  }
}
