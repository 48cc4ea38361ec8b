package dev.calve.jobs.explain;

import static dev.calve.jobs.runtime.Scala.map;
import static dev.calve.jobs.runtime.Scala.seq;
import static java.util.Objects.requireNonNull;
import static scala.collection.JavaConverters.seqAsJavaList;

import dev.calve.core.explain.Explanation;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.source.SparkFormat;
import dev.calve.jobs.version.ThisSpark;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.PartitionPages;
import dev.calve.storage.source.SourceFile;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.hive.execution.HiveTableScanExec;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.Seq;

/** The Hive table, entered in Spark's in-memory catalog as a metastore would describe it. */
final class HiveSide implements Explain.Side, AutoCloseable {
  private static final String DATABASE = "default";

  private final SparkSession spark;
  private final WorkerEnvironment environment;
  private final Source source;
  private final ExternalCatalog catalog;
  private final String name = "explained_" + UUID.randomUUID().toString().replace("-", "");
  private final Map<URI, Partition> partitions = new HashMap<>();

  HiveSide(SparkSession spark, WorkerEnvironment environment, Source source) {
    this.spark = spark;
    this.environment = environment;
    this.source = source;
    this.catalog = spark.sharedState().externalCatalog();
  }

  void register(List<String> pages) {
    List<String> keys = source.partitionColumns().stream().map(HiveType.Field::name).toList();
    catalog.createTable(definition(keys), false);
    for (String page : source.partitioned() ? pages : List.<String>of()) {
      List<Partition> read =
          PartitionPages.read(environment.storage(), page).stream()
              .filter(p -> !p.location().isEmpty())
              .toList();
      read.forEach(
          partition -> partitions.put(CatalogUtils.stringToURI(partition.location()), partition));
      // Creating a partition also creates its folder; altering one does not.
      catalog.createPartitions(
          DATABASE, name, seq(read.stream().map(p -> partition(keys, p, "file:/")).toList()), true);
      catalog.alterPartitions(
          DATABASE, name, seq(read.stream().map(p -> partition(keys, p, p.location())).toList()));
    }
    // Of Spark's Hive support only the planning of scans is wanted, and no metastore.
    spark
        .experimental()
        .extraStrategies_$eq(
            seq(
                seqAsJavaList(ThisSpark.hivePlanner(spark).strategies()).stream()
                    .filter(s -> s.getClass().getName().contains("HiveTableScans"))
                    .toList()));
  }

  private CatalogTable definition(List<String> keys) {
    // By default Spark reads Hive's Parquet and ORC tables with its own readers.
    String provider =
        switch (source.format()) {
          case PARQUET -> "parquet";
          case ORC -> "orc";
          default -> Objects.requireNonNullElse(source.provider(), "hive");
        };
    return ThisSpark.table(
        new TableIdentifier(name, Option.apply(DATABASE), Option.apply("spark_catalog")),
        storage(source.location(), source.table().layout()),
        (StructType)
            SparkFormat.type(
                HiveType.struct(
                    Stream.concat(source.columns().stream(), source.partitionColumns().stream())
                        .toList())),
        provider,
        keys,
        !source.discoversPartitions(),
        map(Map.of()));
  }

  private CatalogTablePartition partition(List<String> keys, Partition partition, String location) {
    Map<String, String> values = new HashMap<>();
    IntStream.range(0, keys.size())
        .forEach(i -> values.put(keys.get(i), partition.values().get(i)));
    return new CatalogTablePartition(
        map(values),
        storage(location, source.layoutOf(partition)),
        map(Map.of()),
        0,
        0,
        Option.empty());
  }

  private static CatalogStorageFormat storage(String location, Layout layout) {
    Map<String, String> options = new HashMap<>(layout.serdeProperties());
    options.keySet().removeIf("path"::equalsIgnoreCase);
    Function<String, Option<String>> named = type -> Option.apply(type.isEmpty() ? null : type);
    return new CatalogStorageFormat(
        Option.apply(CatalogUtils.stringToURI(location)),
        named.apply(layout.inputFormat()),
        named.apply(layout.outputFormat()),
        named.apply(layout.serde()),
        false,
        map(options));
  }

  @Override
  public Dataset<Row> rows() {
    return spark.table(DATABASE + "." + name);
  }

  @Override
  public Optional<Explanation.Scan> read(SparkPlan operator) {
    if (operator instanceof FileSourceScanExec scan) {
      return Optional.of(fileScan(scan));
    }
    return operator instanceof HiveTableScanExec scan
        ? Optional.of(hiveScan(scan))
        : Optional.empty();
  }

  private Explanation.Scan fileScan(FileSourceScanExec scan) {
    scan.inputRDD(); // Lists the files, and sets the metrics.
    long files = scan.metrics().apply("numFiles").value();
    return new Explanation.Scan(
        "FileScan " + scan.relation().fileFormat().toString().toLowerCase(Locale.ROOT),
        Stream.concat(texts(scan.partitionFilters()), texts(scan.pushedDownFilters())).toList(),
        seqAsJavaList(scan.output()).stream().map(Attribute::name).toList(),
        scan.supportsColumnar(),
        ThisSpark.partitionsWithFiles(scan),
        files,
        scan.metrics().apply("filesSize").value());
  }

  /** This operator has no metrics of files, so the partitions that it keeps are listed. */
  private Explanation.Scan hiveScan(HiveTableScanExec scan) {
    List<Partition> kept =
        source.partitioned()
            ? seqAsJavaList(scan.prunedPartitions()).stream()
                .map(p -> requireNonNull(partitions.get(CatalogUtils.stringToURI(p.getLocation()))))
                .toList()
            : List.of(source.whole());
    List<List<SourceFile>> listed =
        kept.stream()
            .map(p -> FileSelector.of(environment.storage(), source).select(p).files())
            .filter(files -> !files.isEmpty())
            .toList();
    return new Explanation.Scan(
        "Scan hive",
        texts(scan.partitionPruningPred()).toList(),
        seqAsJavaList(scan.output()).stream().map(Attribute::name).toList(),
        scan.supportsColumnar(),
        listed.size(),
        listed.stream().mapToLong(List::size).sum(),
        listed.stream().flatMap(List::stream).mapToLong(SourceFile::size).sum());
  }

  private static Stream<String> texts(Seq<?> filters) {
    return seqAsJavaList(filters).stream()
        .map(filter -> filter.toString().replaceAll("(?<=\\w)#\\d+L?", ""));
  }

  @Override
  public void close() {
    catalog.dropTable(DATABASE, name, true, false);
  }
}
