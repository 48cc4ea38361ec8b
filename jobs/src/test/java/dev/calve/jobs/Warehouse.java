package dev.calve.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.check.CarriedProperties;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.VerifyJob;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.schema.HiveType;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.jobs.convert.Converter;
import dev.calve.jobs.convert.Reverifier;
import dev.calve.jobs.convert.Safeguards;
import dev.calve.jobs.evolve.FrozenTable;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.storage.source.PartitionPages;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/** One Spark for all tests, and Hive tables described to a job without any catalog. */
public final class Warehouse {
  public static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", "false")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", "1")
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.warehouse.dir", "target/warehouse")
          .config("spark.sql.codegen.wholeStage", "false")
          .config("spark.sql.datetime.java8API.enabled", "true")
          .getOrCreate();
  public static final WorkerEnvironment ENVIRONMENT = new WorkerEnvironment(Map.of());

  private static final Map<String, List<String>> FORMATS =
      Map.of(
          "parquet",
          List.of(
              "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
              "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"),
          "orc",
          List.of(
              "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
              "org.apache.hadoop.hive.ql.io.orc.OrcSerde"),
          "avro",
          List.of(
              "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
              "org.apache.hadoop.hive.serde2.avro.AvroSerDe"));

  public static final String DELIMITED = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
  public static final String OPEN_CSV = "org.apache.hadoop.hive.serde2.OpenCSVSerde";
  public static final String REGEX = "org.apache.hadoop.hive.serde2.RegexSerDe";
  public static final String JSON = "org.apache.hive.hcatalog.data.JsonSerDe";

  private final Path folder;
  private final List<Partition> partitions = new ArrayList<>();
  private final Map<String, String> properties = new HashMap<>();
  private Layout layout;
  private final List<Column> keys;
  private final Map<String, String> parameters = new HashMap<>();
  private boolean readByAthena;

  /** A format is parquet, orc, avro, or the class of a SerDe for text. Columns are DDL. */
  public Warehouse(Path folder, String format, String columns, String keys) {
    this.folder = folder;
    List<String> classes =
        FORMATS.getOrDefault(format, List.of("org.apache.hadoop.mapred.TextInputFormat", format));
    this.layout =
        new Layout(columns(columns), classes.get(0), "", classes.get(1), parameters, List.of());
    this.keys = columns(keys);
  }

  public static List<Column> columns(String ddl) {
    return ddl.isEmpty()
        ? List.of()
        : HiveType.parse("struct<" + ddl + ">").fields().stream()
            .map(f -> new Column(f.name(), f.type().text(), null))
            .toList();
  }

  public static JobContext job() {
    return new JobContext(JavaSparkContext.fromSparkContext(SPARK.sparkContext()), ENVIRONMENT);
  }

  public static Options options(boolean allowRewrite, VerifyLevel verify) {
    return new Options(allowRewrite, verify, Set.of(), Timestamps.AUTO, null, Calendar.AUTO, null);
  }

  public Warehouse property(String key, String value) {
    properties.put(key, value);
    return this;
  }

  /** A SerDe parameter, or a data source's option. */
  public Warehouse parameter(String key, String value) {
    parameters.put(key, value);
    return this;
  }

  /** Makes it a table of a Spark data source. The schema ends with the partition keys. */
  public Warehouse dataSource(String provider, StructType schema) {
    property("spark.sql.sources.provider", provider);
    property("spark.sql.sources.schema", schema.json());
    property("spark.sql.partitionProvider", "catalog");
    for (int key = 0; key < keys.size(); key++) {
      property(
          "spark.sql.sources.schema.partCol." + key,
          schema.fieldNames()[schema.size() - keys.size() + key]);
    }
    return this;
  }

  public Warehouse inputFormat(String name) {
    layout = new Layout(layout.columns(), name, "", layout.serde(), parameters, List.of());
    return this;
  }

  public Warehouse onGlue() {
    readByAthena = true;
    return this;
  }

  public List<Partition> partitions() {
    return partitions;
  }

  /** Writes a file of a table that has no partitions. */
  public Warehouse file(String name, byte[] content) {
    ENVIRONMENT.storage().write("file:" + whole().resolve(name), content);
    return this;
  }

  public Warehouse file(String name, String content) {
    return file(name, content.getBytes(StandardCharsets.UTF_8));
  }

  /** The folder of a table that has no partitions. */
  public Path whole() {
    return partitions.isEmpty() ? partition("") : folder.resolve("t");
  }

  /** Once, with rewriting allowed. */
  public ConvertJob.Result convert(Code... accepted) {
    return convert(ENVIRONMENT, newHome(), accepting(accepted), Safeguards.ALL);
  }

  /** What {@code calve verify} finds in a result, by the definition as it is now. */
  public List<Finding> verify(ConvertJob.Result result) {
    return Reverifier.run(
            job(),
            new VerifyJob(table(), accepting(), readByAthena, result.staged(), partitions.size()))
        .findings();
  }

  private static Options accepting(Code... codes) {
    return new Options(
        true, VerifyLevel.SAMPLE, Set.of(codes), Timestamps.AUTO, null, Calendar.AUTO, null);
  }

  public static List<Code> codes(ConvertJob.Result result) {
    return result.findings().stream().map(Finding::code).toList();
  }

  /** Registers a partition in a folder of the table, and returns that folder. */
  public Path partition(String name, String... values) {
    Path location = folder.resolve("t").resolve(name);
    partitions.add(new Partition(List.of(values), "file:" + location, layout, Map.of()));
    return location;
  }

  public HiveTable table() {
    return new HiveTable(
        new TableName("db", "t"),
        "EXTERNAL_TABLE",
        false,
        "owner",
        "file:" + folder.resolve("t"),
        layout,
        keys,
        properties);
  }

  /** In Spark's stages, as a large table is, and within one task. The two must agree. */
  public ConvertJob.Result convert(Options options, Safeguards safeguards) {
    ConvertJob.Result spread =
        convert(
            new WorkerEnvironment(Map.of(CalveSettings.SMALL_TABLE_FILES.key(), "0")),
            newHome(),
            options,
            safeguards);
    ConvertJob.Result small = convert(ENVIRONMENT, newHome(), options, safeguards);
    assertThat(small.plan()).isEqualTo(spread.plan());
    assertThat(small.findings().stream().map(Finding::code))
        .containsExactlyElementsOf(spread.findings().stream().map(Finding::code).toList());
    assertThat(small.evidence() == null ? null : small.evidence().checksum())
        .isEqualTo(spread.evidence() == null ? null : spread.evidence().checksum());
    return spread;
  }

  private String newHome() {
    return "file:" + folder.resolve(UUID.randomUUID().toString());
  }

  /** Writes under a given folder. */
  public ConvertJob.Result convert(
      WorkerEnvironment environment, String own, Options options, Safeguards safeguards) {
    List<String> pages =
        List.of(PartitionPages.write(ENVIRONMENT.storage(), newHome(), partitions));
    ConvertJob.Output output =
        new ConvertJob.Output(
            own,
            own + "/metadata",
            own + "/data",
            own + "/inventory",
            CarriedProperties.users(properties));
    return Converter.run(
        new JobContext(job().spark(), environment),
        new ConvertJob(table(), pages, options, readByAthena, output, null, ConvertJob.Stage.WHOLE),
        safeguards);
  }

  /** The result, through Iceberg's own scan. */
  public static Dataset<Row> read(ConvertJob.Result result) {
    assertThat(result.staged()).as("%s", result.findings()).isNotNull();
    SparkSession.setActiveSession(SPARK);
    return FrozenTable.rows(SPARK, FrozenTable.open(ENVIRONMENT, result.staged().metadata()));
  }

  /** Each row as JSON, in which NaN and binary values compare equal. */
  public static List<String> lines(Dataset<Row> rows) {
    Map<String, String> exact =
        Map.of(
            "timestampFormat",
            "yyyy-MM-dd HH:mm:ss.SSSSSS",
            "timestampNTZFormat",
            "yyyy-MM-dd HH:mm:ss.SSSSSS");
    return rows
        .select(functions.to_json(functions.struct(functions.col("*")), exact))
        .collectAsList()
        .stream()
        .map(row -> row.getString(0))
        .sorted()
        .toList();
  }

  public static List<Code> blockers(List<Finding> findings) {
    return findings.stream().filter(Finding::blocks).map(Finding::code).toList();
  }
}
