package dev.calve.catalog.memory;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The entries and partition rows of a catalog in memory, as any client can change them. */
public final class Entries {
  private final Map<TableName, Entry> entries = new TreeMap<>();
  private final Map<TableName, Map<List<String>, Partition>> partitions = new HashMap<>();
  private final Map<TableName, View> views = new TreeMap<>();
  private long created;

  public synchronized List<TableName> names() {
    return List.copyOf(entries.keySet());
  }

  public synchronized Optional<Entry> find(TableName name) {
    return Optional.ofNullable(entries.get(name));
  }

  public HiveTable table(TableName name) {
    return find(name).orElseThrow().table();
  }

  /** Creates an entry, or alters it with no check. */
  public synchronized void put(HiveTable table) {
    String creation = find(table.name()).map(Entry::original).orElseGet(() -> "" + ++created);
    entries.put(
        table.name(), new Entry(table, Versions.of(table, Long.parseLong(creation)), creation));
    partitions.computeIfAbsent(table.name(), name -> new LinkedHashMap<>());
  }

  public synchronized List<View> views() {
    return List.copyOf(views.values());
  }

  public synchronized Optional<View> view(TableName name) {
    return Optional.ofNullable(views.get(name));
  }

  /** Creates a view, or replaces it with no check. */
  public synchronized void put(View view) {
    put(view.entry());
    views.put(view.name(), view);
  }

  /** Runs a write only if the name's entry is still the one that was read. */
  synchronized void ifUnchanged(TableName name, Optional<Entry> read, Runnable write) {
    if (!find(name).equals(read)) {
      throw new GuardedUpdate.Overtaken(new IllegalStateException(name + " has changed."));
    }
    write.run();
  }

  public synchronized void drop(TableName name) {
    entries.remove(name);
    views.remove(name);
    partitions.remove(name);
  }

  /** Renames an external table, whose files stay where they are. */
  public synchronized void rename(TableName from, TableName to) {
    Entry entry = entries.remove(from);
    HiveTable table = entry.table();
    entries.put(to, entry);
    partitions.put(to, partitions.remove(from));
    put(
        new HiveTable(
            to,
            table.type(),
            table.managed(),
            table.owner(),
            table.location(),
            table.layout(),
            table.partitionKeys(),
            table.properties()));
  }

  public synchronized List<Partition> partitions(TableName name) {
    return List.copyOf(partitions.getOrDefault(name, Map.of()).values());
  }

  public synchronized void putPartition(TableName name, Partition partition) {
    partitions.get(name).put(partition.values(), partition);
  }

  public synchronized void dropPartition(TableName name, List<String> values) {
    partitions.get(name).remove(values);
  }

  public synchronized void setProperty(TableName name, String key, String value) {
    HiveTable table = table(name);
    Map<String, String> properties = new TreeMap<>(table.properties());
    properties.put(key, value);
    put(with(table, table.partitionKeys(), properties));
  }

  static HiveTable with(HiveTable table, List<Column> keys, Map<String, String> properties) {
    return new HiveTable(
        table.name(),
        table.type(),
        table.managed(),
        table.owner(),
        table.location(),
        table.layout(),
        keys,
        properties);
  }
}
