package dev.calve.catalog.glue;

import dev.calve.catalog.commit.Backoff;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.services.glue.model.GetPartitionIndexesResponse;
import software.amazon.awssdk.services.glue.model.KeySchemaElement;
import software.amazon.awssdk.services.glue.model.PartitionIndexDescriptor;
import software.amazon.awssdk.services.glue.model.PartitionIndexStatus;
import software.amazon.awssdk.services.glue.model.Table;

/** A table's partition indexes. Glue removes no partition key while there is one. */
record PartitionIndexes(Glue glue, TableName name) {
  /** The parameter that remembers deleted indexes, should calve die before the cut-over. */
  static final String DELETED = "calve.partition-indexes";

  private static final Duration TIMEOUT = Duration.ofMinutes(15);

  /** One index, and its keys in order. */
  record Index(String name, List<String> keys) {}

  /** Those that the table has, or had until an interrupted cut-over. */
  List<Index> of(Table table) {
    Map<String, Index> indexes = new TreeMap<>();
    String deleted = table.parameters().get(DELETED);
    if (deleted != null) {
      Arrays.stream(Json.read(deleted, Index[].class))
          .forEach(index -> indexes.put(index.name(), index));
    }
    for (PartitionIndexDescriptor index : present()) {
      if (index.indexStatus() != PartitionIndexStatus.DELETING) {
        indexes.put(
            index.indexName(),
            new Index(
                index.indexName(), index.keys().stream().map(KeySchemaElement::name).toList()));
      }
    }
    return List.copyOf(indexes.values());
  }

  private List<PartitionIndexDescriptor> present() {
    List<PartitionIndexDescriptor> indexes = new ArrayList<>();
    Glue.pages(
        token ->
            glue.find(
                    "GetPartitionIndexes",
                    name,
                    client ->
                        client.getPartitionIndexes(
                            r ->
                                r.catalogId(glue.id())
                                    .databaseName(name.database())
                                    .tableName(name.table())
                                    .nextToken(token)))
                .orElseGet(() -> GetPartitionIndexesResponse.builder().build()),
        GetPartitionIndexesResponse::nextToken,
        page -> indexes.addAll(page.partitionIndexDescriptorList()));
    // Glue goes on listing indexes that it failed to build.
    indexes.removeIf(index -> index.indexStatus() == PartitionIndexStatus.FAILED);
    return indexes;
  }

  /** Returns once all are gone. Glue deletes one at a time, and none while one is being built. */
  void deleteAll() {
    for (List<PartitionIndexDescriptor> left = idle(); !left.isEmpty(); left = idle()) {
      String index = left.get(0).indexName();
      glue.find(
          "DeletePartitionIndex",
          name,
          client ->
              client.deletePartitionIndex(
                  r ->
                      r.catalogId(glue.id())
                          .databaseName(name.database())
                          .tableName(name.table())
                          .indexName(index)));
    }
  }

  /** Glue builds one at a time, so this waits for each but the last. */
  void create(List<Index> indexes) {
    for (Index index : indexes) {
      if (idle().stream().noneMatch(other -> other.indexName().equals(index.name()))) {
        try {
          glue.once(
              "CreatePartitionIndex",
              name,
              client ->
                  client.createPartitionIndex(
                      r ->
                          r.catalogId(glue.id())
                              .databaseName(name.database())
                              .tableName(name.table())
                              .partitionIndex(i -> i.indexName(index.name()).keys(index.keys()))));
        } catch (GuardedUpdate.Overtaken ignored) {
          // Someone else has just created it.
        }
      }
    }
  }

  /** The indexes, once none is being built or deleted. */
  private List<PartitionIndexDescriptor> idle() {
    Instant deadline = Instant.now().plus(TIMEOUT);
    for (int attempt = 0; ; attempt++) {
      List<PartitionIndexDescriptor> indexes = present();
      if (indexes.stream().allMatch(index -> index.indexStatus() == PartitionIndexStatus.ACTIVE)) {
        return indexes;
      }
      if (Instant.now().isAfter(deadline)) {
        throw CalveException.unavailable(
            "Glue is still building or deleting a partition index of %s. Try again later."
                .formatted(name),
            null);
      }
      Backoff.beforeAttempt(attempt);
    }
  }
}
