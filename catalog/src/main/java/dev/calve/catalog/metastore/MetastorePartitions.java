package dev.calve.catalog.metastore;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.commit.PartitionRows;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;

/** The partition rows of one entry. */
final class MetastorePartitions implements PartitionRows {
  private static final int WRITE_BATCH = 200;
  private static final int FEW = 100;

  private final MetastoreClient metastore;
  private final TableName name;
  private final StorageDescriptor model;
  private final Runnable guard;

  /**
   * @param model gives new rows what a layout does not hold
   * @param guard runs before each write, and throws to prevent it
   */
  MetastorePartitions(
      MetastoreClient metastore, TableName name, StorageDescriptor model, Runnable guard) {
    this.metastore = metastore;
    this.name = name;
    this.model = model;
    this.guard = guard;
  }

  private List<String> names() {
    return metastore.repeatable(
        "list the partitions of " + name,
        client -> client.get_partition_names(name.database(), name.table(), (short) -1));
  }

  /** All partitions in one call rather than three, or none if there are many. */
  static List<Partition> ifFew(MetastoreClient metastore, TableName name) {
    int most = Math.min(FEW, metastore.settings().pageSize());
    List<Partition> rows =
        partitions(
            metastore.repeatable(
                "read the partitions of " + name,
                client -> {
                  try {
                    return client.get_partitions(name.database(), name.table(), (short) most);
                  } catch (NoSuchObjectException | MetaException refused) {
                    // The paged listing, which follows, reports the cause.
                    return List.of();
                  }
                }),
            new HashMap<>());
    return rows.size() < most ? rows : List.of();
  }

  @Override
  public void list(Consumer<List<Partition>> pages) {
    Map<Layout, Layout> shared = new HashMap<>();
    for (List<String> names : PartitionRows.batches(names(), metastore.settings().pageSize())) {
      pages.accept(partitions(read(names), shared));
    }
  }

  private List<org.apache.hadoop.hive.metastore.api.Partition> read(List<String> names) {
    return metastore.repeatable(
        "read the partitions of " + name,
        client -> client.get_partitions_by_names(name.database(), name.table(), names));
  }

  private static List<Partition> partitions(
      List<org.apache.hadoop.hive.metastore.api.Partition> rows, Map<Layout, Layout> shared) {
    return rows.stream()
        .map(
            row ->
                new Partition(
                    List.copyOf(row.getValues()),
                    Definitions.location(row.getSd()),
                    shared.computeIfAbsent(Definitions.layout(row.getSd()), layout -> layout),
                    Definitions.parameters(row.getParameters())))
        .toList();
  }

  @Override
  public void add(List<Partition> partitions) {
    for (List<Partition> batch : PartitionRows.batches(partitions, WRITE_BATCH)) {
      AddPartitionsRequest request =
          new AddPartitionsRequest(
              name.database(), name.table(), rows(batch), /* ifNotExists= */ true);
      request.setNeedResult(false);
      guard.run();
      metastore.repeatable(
          "add partitions to " + name, client -> client.add_partitions_req(request));
    }
  }

  @Override
  public void change(List<Partition> partitions) {
    for (List<Partition> batch : PartitionRows.batches(partitions, WRITE_BATCH)) {
      alter(rows(batch));
    }
  }

  /** Changes nothing but the locations. */
  void relocate(List<Partition> partitions) {
    Map<List<String>, Partition> wanted = new HashMap<>();
    partitions.forEach(partition -> wanted.put(partition.values(), partition));
    int size = Math.min(WRITE_BATCH, metastore.settings().pageSize());
    for (List<String> batch : PartitionRows.batches(namesOf(wanted.keySet()), size)) {
      var rows = read(batch);
      for (var row : rows) {
        Partition partition = requireNonNull(wanted.get(row.getValues()));
        Definitions.relocate(row.getSd(), partition.location(), partition.layout());
      }
      alter(rows);
    }
  }

  private void alter(List<org.apache.hadoop.hive.metastore.api.Partition> rows) {
    guard.run();
    metastore.repeatable(
        "alter partitions of " + name,
        client -> {
          client.alter_partitions_with_environment_context(
              name.database(), name.table(), rows, Tables.withoutStatistics());
          return true;
        });
  }

  private List<String> namesOf(Set<List<String>> values) {
    return values.isEmpty()
        ? List.of()
        : names().stream().filter(row -> values.contains(values(row))).toList();
  }

  @Override
  public void drop(List<List<String>> values) {
    for (List<String> batch : PartitionRows.batches(namesOf(new HashSet<>(values)), WRITE_BATCH)) {
      DropPartitionsRequest request =
          new DropPartitionsRequest(name.database(), name.table(), RequestPartsSpec.names(batch));
      request.setDeleteData(false);
      request.setIfExists(true);
      request.setNeedResult(false);
      guard.run();
      metastore.repeatable(
          "drop partition entries of " + name, client -> client.drop_partitions_req(request));
    }
  }

  /** Which characters a name escapes depends on the server, so names are read, never made. */
  private static List<String> values(String partitionName) {
    return Arrays.stream(partitionName.split("/"))
        .map(part -> part.substring(part.indexOf('=') + 1))
        .map(Partition::unescape)
        .toList();
  }

  private List<org.apache.hadoop.hive.metastore.api.Partition> rows(List<Partition> partitions) {
    return partitions.stream()
        .map(
            partition ->
                new org.apache.hadoop.hive.metastore.api.Partition(
                    partition.values(),
                    name.database(),
                    name.table(),
                    (int) Instant.now().getEpochSecond(),
                    0,
                    Definitions.storage(model, partition.location(), partition.layout()),
                    partition.properties()))
        .toList();
  }
}
