package dev.calve.engine.evolve;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.policy.Policy;
import dev.calve.core.policy.Rule;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.steps.CommitGate;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * A table in Iceberg's in-memory catalog. Its manifests are real; its data files are only listed.
 */
final class Sample {
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.IntegerType.get()),
          Types.NestedField.optional(2, "name", Types.StringType.get()),
          Types.NestedField.optional(3, "ts", Types.TimestampType.withZone()),
          Types.NestedField.optional(
              4,
              "items",
              Types.ListType.ofOptional(
                  9,
                  Types.StructType.of(
                      Types.NestedField.optional(10, "sku", Types.StringType.get()),
                      Types.NestedField.optional(11, "qty", Types.IntegerType.get())))),
          Types.NestedField.optional(5, "country", Types.StringType.get()),
          Types.NestedField.optional(6, "dt", Types.StringType.get()),
          Types.NestedField.optional(7, "year", Types.IntegerType.get()),
          Types.NestedField.optional(8, "month", Types.StringType.get()));

  final Table table;
  final TableOperations ops;
  ProgressListener listener = ProgressListener.NONE;

  Sample(UnaryOperator<PartitionSpec.Builder> spec) {
    this(spec, 2);
  }

  Sample(UnaryOperator<PartitionSpec.Builder> spec, int formatVersion) {
    InMemoryCatalog catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("db"));
    table =
        catalog.createTable(
            TableIdentifier.of("db", "t"),
            SCHEMA,
            spec.apply(PartitionSpec.builderFor(SCHEMA)).build(),
            Map.of(
                TableProperties.DEFAULT_NAME_MAPPING,
                NameMappingParser.toJson(MappingUtil.create(SCHEMA)),
                "format-version",
                "" + formatVersion));
    ops = ((BaseTable) table).operations();
  }

  /** A file whose ids span a range, in the partition with these values. */
  DataFile file(long bytes, int fromId, int toId, Object... partition) {
    table.refresh();
    return DataFiles.builder(table.spec())
        .withPath("/data/" + UUID.randomUUID() + ".parquet")
        .withPartition(
            org.apache.iceberg.data.GenericRecord.create(table.spec().partitionType())
                .copy(
                    IntStream.range(0, partition.length)
                        .boxed()
                        .collect(
                            Collectors.toMap(
                                i -> table.spec().fields().get(i).name(), i -> partition[i]))))
        .withFileSizeInBytes(bytes)
        .withMetrics(
            new Metrics(toId - fromId + 1L, null, null, null, null, bound(fromId), bound(toId)))
        .build();
  }

  private static Map<Integer, ByteBuffer> bound(int id) {
    return Map.of(1, Conversions.toByteBuffer(Types.IntegerType.get(), id));
  }

  DataFile append(long bytes, Object... partition) {
    DataFile file = file(bytes, 1, 10, partition);
    table.newFastAppend().appendFile(file).commit();
    return file;
  }

  /** Changes like "add a=int; spec hour(ts)". */
  TableStatus evolve(String changes) {
    Function<String, List<String>> of =
        verb ->
            Arrays.stream(changes.split("; "))
                .filter(c -> c.startsWith(verb + " "))
                .map(c -> c.substring(verb.length() + 1))
                .toList();
    return run(
        new Evolution(
            of.apply("add"),
            of.apply("drop"),
            of.apply("rename"),
            of.apply("retype"),
            of.apply("move"),
            of.apply("spec").stream().findFirst().orElse(null),
            false,
            null,
            null),
        Options.DEFAULTS);
  }

  /** The keys of one rule. */
  TableStatus enforce(String keys) {
    Rule rule = Policy.parse("rules: [{tables: db.t, " + keys + "}]", "policy").rules().get(0);
    return run(rule.evolution(), rule.options());
  }

  private TableStatus run(Evolution evolution, Options options) {
    TableName name = TableName.parse("db.t");
    TableStatus before =
        TableStatus.failed("default", name, "", Instant.now())
            .withPhase(Phase.ICEBERG)
            .withFindings(List.of());
    try {
      return new Evolver(null, null, Clock.systemUTC())
          .run(
              new CommitGate(null, null, listener).guarding(ops),
              Request.of(name, Action.EVOLVE, options).withEvolution(evolution),
              Evolver.Conditions.NONE)
          .describe(before);
    } catch (BlockedException blocked) {
      return blocked.explain(before).withPhase(Phase.BLOCKED);
    }
  }

  String columns() {
    return ops.refresh().schema().columns().stream()
        .map(c -> c.name() + "#" + c.fieldId())
        .collect(Collectors.joining(" "));
  }

  String spec() {
    return SpecEditor.terms(ops.refresh().spec()).toString();
  }

  String version() {
    return ops.refresh().metadataFileLocation();
  }
}
