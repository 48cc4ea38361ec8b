package dev.calve.jobs.worker;

import static java.util.Objects.requireNonNull;

import dev.calve.core.Json;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.Envelope;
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
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.storage.source.PartitionPages;
import dev.calve.warmup.ClassArchive;
import dev.calve.warmup.StubAwsServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Makes the worker's {@link ClassArchive}, or, given a folder, loads the classes for it by
 * converting tiny tables there.
 */
public final class WorkerWarmUp {
  private static final List<Column> COLUMNS =
      HiveType.parse("struct<a:bigint,b:string,c:double,d:int,e:decimal(12,2),f:timestamp,g:date>")
          .fields()
          .stream()
          .map(field -> new Column(field.name(), field.type().text(), null))
          .toList();

  private final JavaSparkContext spark;
  private final String folder;

  private WorkerWarmUp(JavaSparkContext spark, String folder) {
    this.spark = spark;
    this.folder = folder;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length == 0) {
      System.exit(ClassArchive.make(WorkerWarmUp.class, "-Xmx2g"));
    }
    SparkConf conf =
        new SparkConf()
            .setMaster("local[2]")
            .setAppName("calve")
            .set("spark.ui.enabled", "false")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.local.dir", args[0]);
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      new WorkerWarmUp(spark, "file:" + Path.of(args[0]).toAbsolutePath()).run();
    }
    try (StubAwsServer aws = new StubAwsServer()) {
      aws.loadS3Client();
    }
    System.exit(0);
  }

  private void run() {
    WorkerEnvironment environment = new WorkerEnvironment(Map.of());
    environment
        .storage()
        .write(
            folder + "/text/p=1/rows",
            "1,b,2.5,4,5.25,2024-03-01 10:00:00,2024-03-01\n".getBytes(StandardCharsets.UTF_8));
    String copies =
        convert(
            environment,
            "org.apache.hadoop.mapred.TextInputFormat",
            "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
            folder + "/text",
            folder + "/text/p=1");
    for (WorkerEnvironment any :
        List.of(
            environment,
            new WorkerEnvironment(Map.of(CalveSettings.SMALL_TABLE_FILES.key(), "0")))) {
      convert(
          any,
          "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
          "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
          folder + "/text",
          copies);
    }
  }

  /** Returns the folder of the rewritten files. */
  private String convert(
      WorkerEnvironment environment,
      String inputFormat,
      String serde,
      String location,
      String files) {
    String own = folder + "/" + UUID.randomUUID();
    Layout layout =
        new Layout(COLUMNS, inputFormat, "", serde, Map.of("field.delim", ","), List.of());
    ConvertJob job =
        new ConvertJob(
            new HiveTable(
                new TableName("db", "t"),
                "EXTERNAL_TABLE",
                false,
                null,
                location,
                layout,
                List.of(new Column("p", "int", null)),
                Map.of()),
            List.of(
                PartitionPages.write(
                    environment.storage(),
                    own,
                    List.of(new Partition(List.of("1"), files, layout, Map.of())))),
            new Options(
                true, VerifyLevel.SAMPLE, Set.of(), Timestamps.AUTO, null, Calendar.AUTO, null),
            false,
            new ConvertJob.Output(
                own, own + "/metadata", own + "/data", own + "/inventory", Map.of()),
            null,
            ConvertJob.Stage.WHOLE);
    Envelope request = Json.read(Json.bytes(Envelope.of(job)), Envelope.class);
    ConvertJob.Result result =
        Envelope.of(Handlers.run(new JobContext(spark, environment), request))
            .open(job.resultType());
    requireNonNull(result.staged(), () -> result.findings().toString());
    return own + "/data";
  }
}
