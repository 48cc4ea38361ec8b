package dev.calve.catalog.glue;

import dev.calve.catalog.commit.PartitionRows;
import dev.calve.core.CalveException;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.BatchUpdatePartitionFailureEntry;
import software.amazon.awssdk.services.glue.model.BatchUpdatePartitionRequestEntry;
import software.amazon.awssdk.services.glue.model.ErrorDetail;
import software.amazon.awssdk.services.glue.model.GetPartitionsResponse;
import software.amazon.awssdk.services.glue.model.PartitionError;
import software.amazon.awssdk.services.glue.model.PartitionInput;
import software.amazon.awssdk.services.glue.model.PartitionValueList;
import software.amazon.awssdk.services.glue.model.Segment;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;

/**
 * The partition rows of one entry.
 *
 * @param model gives new rows what a layout does not hold
 * @param guard runs before each write, and throws to prevent it
 */
record GluePartitions(Glue glue, TableName name, @Nullable StorageDescriptor model, Runnable guard)
    implements PartitionRows {
  private static final int PAGE = 1000;
  private static final int SEGMENTS = 5;
  private static final int WRITE_BATCH = 100;
  private static final int DELETE_BATCH = 25;

  private record Page(Segment segment, GetPartitionsResponse rows) {}

  @Override
  public void list(Consumer<List<Partition>> pages) {
    Set<List<String>> seen = new HashSet<>();
    Map<Layout, Layout> shared = new HashMap<>();
    fetchAll(
        page -> {
          List<Partition> fresh = new ArrayList<>();
          for (var row : page.partitions()) {
            List<String> values = List.copyOf(row.values());
            if (seen.add(values)) {
              Layout layout =
                  shared.computeIfAbsent(
                      GlueDefinitions.layout(row.storageDescriptor()), same -> same);
              fresh.add(
                  new Partition(
                      values,
                      GlueDefinitions.location(row.storageDescriptor()),
                      layout,
                      new TreeMap<>(row.parameters())));
            }
          }
          PartitionRows.batches(fresh, PAGE).forEach(batch -> pages.accept(List.copyOf(batch)));
        });
  }

  /** Most tables fit one page. A larger one is read again in segments, so a row may come twice. */
  private void fetchAll(Consumer<GetPartitionsResponse> handOver) {
    GetPartitionsResponse first = fetch(null, null);
    handOver.accept(first);
    if (more(first)) {
      listSegments(handOver);
    }
  }

  private static boolean more(GetPartitionsResponse page) {
    return page.nextToken() != null && !page.nextToken().isEmpty();
  }

  private void listSegments(Consumer<GetPartitionsResponse> handOver) {
    ExecutorService threads = Executors.newFixedThreadPool(SEGMENTS);
    try {
      CompletionService<Page> fetched = new ExecutorCompletionService<>(threads);
      for (int number = 0; number < SEGMENTS; number++) {
        Segment segment = Segment.builder().segmentNumber(number).totalSegments(SEGMENTS).build();
        var unused = fetched.submit(() -> new Page(segment, fetch(segment, null)));
      }
      for (int running = SEGMENTS; running > 0; ) {
        Page page = fetched.take().get();
        if (more(page.rows)) {
          var unused =
              fetched.submit(
                  () -> new Page(page.segment, fetch(page.segment, page.rows.nextToken())));
        } else {
          running--;
        }
        handOver.accept(page.rows);
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CalveException.unavailable(
          "Interrupted while listing the partitions of " + name + ".", e);
    } finally {
      threads.shutdownNow();
    }
  }

  private GetPartitionsResponse fetch(@Nullable Segment segment, @Nullable String token) {
    return glue.repeatable(
        "GetPartitions",
        name,
        client ->
            client.getPartitions(
                r ->
                    r.catalogId(glue.id())
                        .databaseName(name.database())
                        .tableName(name.table())
                        .maxResults(PAGE)
                        .segment(segment)
                        .nextToken(token)));
  }

  @Override
  public void add(List<Partition> partitions) {
    for (List<Partition> batch : PartitionRows.batches(partitions, WRITE_BATCH)) {
      List<PartitionInput> rows = batch.stream().map(this::input).toList();
      write(
          "BatchCreatePartition",
          "AlreadyExistsException",
          client ->
              client
                  .batchCreatePartition(
                      r ->
                          r.catalogId(glue.id())
                              .databaseName(name.database())
                              .tableName(name.table())
                              .partitionInputList(rows))
                  .errors()
                  .stream()
                  .map(PartitionError::errorDetail)
                  .toList());
    }
  }

  @Override
  public void change(List<Partition> partitions) {
    update(partitions.stream().map(this::input).toList());
  }

  /** Changes nothing but the locations. */
  void relocate(List<Partition> partitions) {
    Map<List<String>, Partition> wanted = new HashMap<>();
    partitions.forEach(partition -> wanted.put(partition.values(), partition));
    List<PartitionInput> rows = new ArrayList<>();
    fetchAll(
        page -> {
          for (var row : page.partitions()) {
            Partition partition = wanted.remove(List.copyOf(row.values()));
            if (partition != null) {
              rows.add(
                  PartitionInput.builder()
                      .values(row.values())
                      .parameters(row.parameters())
                      .lastAccessTime(row.lastAccessTime())
                      .lastAnalyzedTime(row.lastAnalyzedTime())
                      .storageDescriptor(
                          GlueDefinitions.sendable(
                              GlueDefinitions.relocated(
                                  row.storageDescriptor(),
                                  partition.location(),
                                  partition.layout())))
                      .build());
            }
          }
        });
    update(rows);
  }

  private void update(List<PartitionInput> partitions) {
    for (List<PartitionInput> batch : PartitionRows.batches(partitions, WRITE_BATCH)) {
      List<BatchUpdatePartitionRequestEntry> rows =
          batch.stream()
              .map(
                  row ->
                      BatchUpdatePartitionRequestEntry.builder()
                          .partitionValueList(row.values())
                          .partitionInput(row)
                          .build())
              .toList();
      write(
          "BatchUpdatePartition",
          "",
          client ->
              client
                  .batchUpdatePartition(
                      r ->
                          r.catalogId(glue.id())
                              .databaseName(name.database())
                              .tableName(name.table())
                              .entries(rows))
                  .errors()
                  .stream()
                  .map(BatchUpdatePartitionFailureEntry::errorDetail)
                  .toList());
    }
  }

  @Override
  public void drop(List<List<String>> values) {
    for (List<List<String>> batch : PartitionRows.batches(values, DELETE_BATCH)) {
      List<PartitionValueList> rows =
          batch.stream().map(row -> PartitionValueList.builder().values(row).build()).toList();
      write(
          "BatchDeletePartition",
          "EntityNotFoundException",
          client ->
              client
                  .batchDeletePartition(
                      r ->
                          r.catalogId(glue.id())
                              .databaseName(name.database())
                              .tableName(name.table())
                              .partitionsToDelete(rows))
                  .errors()
                  .stream()
                  .map(PartitionError::errorDetail)
                  .toList());
    }
  }

  /**
   * Batch calls report failures inside a successful reply.
   *
   * @param repeated the error that only means that the row was written before
   */
  private void write(
      String operation,
      String repeated,
      Function<software.amazon.awssdk.services.glue.GlueClient, List<ErrorDetail>> call) {
    List<ErrorDetail> errors =
        glue.repeatable(
            operation,
            name,
            client -> {
              // Inside the retries, since a throttled call may wait for over a minute.
              guard.run();
              return call.apply(client);
            });
    for (ErrorDetail error : errors) {
      if (!repeated.equals(error.errorCode())) {
        throw CalveException.failed(
            "Cannot call glue:%s on %s: %s (%s). Run the command again."
                .formatted(operation, name, error.errorMessage(), error.errorCode()));
      }
    }
  }

  private PartitionInput input(Partition partition) {
    return PartitionInput.builder()
        .values(partition.values())
        .parameters(partition.properties())
        .storageDescriptor(
            GlueDefinitions.sendable(
                GlueDefinitions.storage(model, partition.location(), partition.layout())))
        .build();
  }
}
