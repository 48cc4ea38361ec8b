package dev.calve.extension.statements;

import dev.calve.extension.partitions.Commit;
import dev.calve.extension.partitions.HiveFolders;
import dev.calve.extension.partitions.HivePartition;
import dev.calve.extension.partitions.HivePartitions;
import dev.calve.extension.partitions.Registration;
import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.Scala;
import dev.calve.extension.table.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.analysis.NoSuchPartitionsException;
import org.apache.spark.sql.catalyst.analysis.PartitionsAlreadyExistException;
import org.apache.spark.sql.catalyst.analysis.UnresolvedPartitionSpec;
import org.apache.spark.sql.errors.QueryCompilationErrors;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The statements that add, drop, empty and list Hive's partitions. */
record PartitionCommands(ConvertedTable table) {
  void add(List<UnresolvedPartitionSpec> specs, boolean ifAbsent) {
    Registration registration = new Registration(table);
    Commit.run(
        table,
        "ADD PARTITION",
        commit -> {
          HivePartitions partitions = commit.partitions();
          Map<List<@Nullable Object>, HivePartition> added = new LinkedHashMap<>();
          for (UnresolvedPartitionSpec spec : specs) {
            HivePartition usual = new HiveFolders(table).usual(whole(spec.spec()));
            added.putIfAbsent(
                usual.values(),
                Scala.optional(spec.location()).map(this::folder).map(usual::at).orElse(usual));
          }
          List<HivePartition> present =
              partitions.existing(Selection.of(table.keys(), added.keySet()));
          for (HivePartition partition : present) {
            if (!partitions.unregistered(partition)) {
              if (!ifAbsent) {
                throw Scala.raise(
                    new PartitionsAlreadyExistException(
                        database(),
                        table.identifier().name(),
                        Scala.seq(List.of(named(partition.texts())))));
              }
              // It keeps its folder, which a job that runs again has just written anew.
              added.put(partition.values(), partition);
            }
          }
          registration.register(commit, List.copyOf(added.values()));
          added.values().stream()
              .filter(each -> !present.contains(each))
              .forEach(new HiveFolders(table)::create);
        });
  }

  void setLocation(scala.collection.Map<String, String> spec, String location) {
    Registration registration = new Registration(table);
    Commit.run(
        table,
        "SET LOCATION",
        commit -> {
          whole(spec);
          HivePartition partition = existing(commit.partitions(), spec, true).get(0);
          registration.register(commit, List.of(partition.at(folder(location))));
        });
  }

  void repair(boolean adds, boolean drops) {
    requireKeys("MSCK REPAIR TABLE");
    Registration registration = new Registration(table);
    Commit.run(
        table,
        "MSCK REPAIR TABLE",
        commit -> {
          HivePartitions partitions = commit.partitions();
          Map<List<String>, HivePartition> found = new LinkedHashMap<>();
          partitions.known(Selection.of(table.keys(), new TreeMap<>())).stream()
              .filter(partition -> !partitions.dropped(partition))
              .forEach(partition -> found.put(partition.texts(), partition));
          if (drops) {
            List<HivePartition> lost =
                registration.withoutFolder(commit, List.copyOf(found.values()));
            commit.drop(lost, false);
            lost.forEach(partition -> found.remove(partition.texts()));
          }
          if (adds) {
            new HiveFolders(table)
                .discover()
                .forEach(partition -> found.putIfAbsent(partition.texts(), partition));
            registration.register(commit, registration.withoutDeleted(commit, found.values()));
          }
        });
  }

  void drop(List<UnresolvedPartitionSpec> specs, boolean ifPresent) {
    Commit.run(
        table,
        "DROP PARTITION",
        commit -> {
          List<HivePartition> dropped = new ArrayList<>();
          specs.forEach(
              spec -> dropped.addAll(existing(commit.partitions(), spec.spec(), !ifPresent)));
          commit.drop(dropped, !table.hive().managed());
        });
  }

  void truncate(scala.collection.Map<String, String> spec) {
    Commit.run(
        table,
        "TRUNCATE TABLE",
        commit ->
            commit.empty(
                existing(
                    commit.partitions(),
                    spec,
                    spec.nonEmpty() && spec.size() == table.keys().size()),
                false));
  }

  List<String> show(scala.collection.Map<String, String> spec) {
    requireKeys("SHOW PARTITIONS");
    return existing(now(), spec, false).stream()
        .map(partition -> table.keys().path(partition.texts()))
        .sorted()
        .toList();
  }

  /** Each commit keeps the rows and bytes of every partition, so only its absence is news. */
  void analyze(Map<String, Option<String>> clause) {
    Map<String, String> spec = new HashMap<>();
    clause.forEach((key, value) -> Scala.optional(value).ifPresent(text -> spec.put(key, text)));
    if (!spec.isEmpty()) {
      existing(now(), Scala.immutable(spec), true);
    }
  }

  private HivePartitions now() {
    return new HivePartitions(table, table.iceberg().operations().refresh());
  }

  private List<HivePartition> existing(
      HivePartitions partitions, scala.collection.Map<String, String> spec, boolean required) {
    List<HivePartition> found =
        partitions.existing(Selection.of(table.keys(), table.keys().spec(Scala.map(spec))));
    if (required && found.isEmpty()) {
      throw Scala.raise(
          new NoSuchPartitionsException(
              database(),
              table.identifier().name(),
              Scala.seq(List.of(Scala.immutable(Scala.map(spec))))));
    }
    return found;
  }

  private List<String> whole(scala.collection.Map<String, String> clause) {
    SortedMap<Integer, String> spec = table.keys().spec(Scala.map(clause));
    if (spec.size() < table.keys().size()) {
      throw Scala.raise(
          QueryCompilationErrors.invalidPartitionSpecError(
              "The spec (%s) must have all of the keys %s"
                  .formatted(Scala.map(clause), table.keys().names())));
    }
    return List.copyOf(spec.values());
  }

  private scala.collection.immutable.Map<String, String> named(List<String> texts) {
    return Scala.immutable(
        IntStream.range(0, texts.size())
            .boxed()
            .collect(Collectors.toMap(table.keys().names()::get, texts::get)));
  }

  /** A relative location lies below the table's folder. */
  private String folder(String location) {
    Path path = new Path(location);
    if (!path.isAbsolute()) {
      path = new Path(table.hive().folder(), path);
    }
    return table.fileSystem(path).makeQualified(path).toString();
  }

  private void requireKeys(String statement) {
    if (table.keys().size() == 0) {
      throw Scala.raise(
          QueryCompilationErrors.cmdOnlyWorksOnPartitionedTablesError(statement, table.name()));
    }
  }

  private String database() {
    return table.identifier().namespace()[0];
  }
}
