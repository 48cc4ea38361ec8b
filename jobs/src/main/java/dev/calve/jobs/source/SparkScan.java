package dev.calve.jobs.source;

import dev.calve.core.request.Calendar;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.jobs.runtime.Scala;
import dev.calve.jobs.runtime.StorageFileSystem;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.version.ThisSpark;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.serde2.Deserializer;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.orc.OrcColumnarBatchReader;
import org.apache.spark.sql.execution.datasources.orc.OrcUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.hive.HadoopTableReader;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.JavaConverters;

/**
 * Opens a file with what a task of Spark's table scan runs, given the table's declared schema and
 * all its options. Spark matches the columns and converts the types. No query is planned, since a
 * session would cost more than the whole conversion of a small table.
 */
final class SparkScan {
  private static final int BATCH_ROWS = 1_024;

  private static final String[] NO_HOSTS = {};

  private SparkScan() {}

  static SourceRows parquet(ConversionContext conversion, SourceFile file, Shape shape)
      throws IOException {
    Configuration conf = options(conversion, file);
    String schema = SparkFormat.schema(conversion.source(), conversion.target().row()).json();
    conf.set(ParquetInputFormat.READ_SUPPORT_CLASS, ParquetReadSupport.class.getName());
    conf.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), schema);
    conf.setBoolean("spark.sql.caseSensitive", false);
    conf.setBoolean("spark.sql.parquet.binaryAsString", false);
    conf.setBoolean("spark.sql.parquet.int96AsTimestamp", true);
    conf.setBoolean("spark.sql.parquet.inferTimestampNTZ.enabled", true);
    conf.setBoolean("spark.sql.legacy.parquet.nanosAsLong", false);
    // As in Hive and Spark 3.5, a struct is null where a file has none of its fields.
    conf.setBoolean("spark.sql.legacy.parquet.returnNullStructIfAllFieldsMissing", true);
    Path path = new Path(file.location());
    FileStatus status = new FileStatus(file.size(), false, 1, 0, file.modifiedMillis(), path);
    ParquetMetadata footer = ThisSpark.footer(conf, status);
    Map<String, String> keys = footer.getFileMetaData().getKeyValueMetaData();
    RebaseSpec dates =
        DataSourceUtils.datetimeRebaseSpec(
            keys::get, rebaseMode(conversion, "datetimeRebaseMode", shape.clock().calendar()));
    RebaseSpec int96 =
        DataSourceUtils.int96RebaseSpec(
            keys::get, rebaseMode(conversion, "int96RebaseMode", shape.clock().int96Calendar()));
    // Where the file names no zone, Spark takes that of its JVM, which --source-zone stands for.
    String zone =
        shape.clock().writerZone() == null
            ? TimeZone.getTimeZone(conversion.zone()).getID()
            : "UTC";
    VectorizedParquetRecordReader reader =
        new VectorizedParquetRecordReader(
            null,
            dates.mode().toString(),
            dates.originTimeZone().getOrElse(() -> zone),
            int96.mode().toString(),
            int96.originTimeZone().getOrElse(() -> zone),
            false,
            BATCH_ROWS);
    return batches(
        reader,
        () -> {
          ThisSpark.initialize(
              reader,
              new org.apache.hadoop.mapred.FileSplit(path, 0, file.size(), NO_HOSTS),
              task(conf),
              footer);
          reader.initBatch(new StructType(), InternalRow.empty());
          reader.enableReturningBatches();
        });
  }

  /** Spark refuses old dates in a file that is not its own, until it is told their calendar. */
  private static String rebaseMode(ConversionContext conversion, String option, Calendar files) {
    Calendar calendar = files == Calendar.AUTO ? conversion.options().calendar() : files;
    return conversion
        .source()
        .option(option)
        .map(mode -> mode.toUpperCase(Locale.ROOT))
        .orElse(calendar == Calendar.JULIAN ? "LEGACY" : "CORRECTED");
  }

  static SourceRows orc(ConversionContext conversion, SourceFile file) throws IOException {
    Configuration conf = options(conversion, file);
    conf.setBoolean("orc.schema.evolution.case.sensitive", false);
    if (athenaReadsByPosition(conversion.source())) {
      conf.setBoolean(ReaderSettings.ORC_BY_POSITION, true);
    }
    StructType schema = SparkFormat.schema(conversion.source(), conversion.target().row());
    TypeDescription stored;
    try (Reader tail =
        OrcFile.createReader(
            new Path(file.location()), OrcFile.readerOptions(conf).maxLength(file.size()))) {
      stored = tail.getSchema();
    }
    Tuple2<int[], Object> matched =
        OrcUtils.requestedColumnIds(false, schema, schema, stored, conf).get();
    int[] columns = matched._1();
    String result =
        OrcUtils.orcResultSchemaString(
            (Boolean) matched._2(), schema, schema, new StructType(), conf);
    conf.set(
        "orc.include.columns",
        Arrays.stream(columns)
            .filter(id -> id >= 0)
            .sorted()
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(",")));
    OrcColumnarBatchReader reader = new OrcColumnarBatchReader(BATCH_ROWS, MemoryMode.ON_HEAP);
    return batches(
        reader,
        () -> {
          int[] noPartitionColumns = Arrays.stream(columns).map(id -> -1).toArray();
          reader.initialize(
              new FileSplit(new Path(file.location()), 0, file.size(), NO_HOSTS), task(conf));
          reader.initBatch(
              TypeDescription.fromString(result),
              schema.fields(),
              columns,
              noPartitionColumns,
              InternalRow.empty());
        });
  }

  static boolean athenaReadsByPosition(Source source) {
    return source.provider() == null
        && source
            .setting(ReaderSettings.ATHENA_ORC_BY_POSITION)
            .map(Boolean::parseBoolean)
            .orElse(false);
  }

  /** The scan of a Hive SerDe table. */
  static SourceRows serde(ConversionContext conversion, SourceFile file)
      throws IOException, SerDeException {
    Source source = conversion.source();
    JobConf job = SerDes.job(conversion.environment().hadoop(), source);
    Deserializer own = SerDes.deserializer(job, source, file.layout());
    Deserializer table = SerDes.tableDeserializer(job, source);
    List<Tuple2<Attribute, Object>> columns = new ArrayList<>();
    for (StructField field : SparkFormat.schema(source, conversion.target().row()).fields()) {
      columns.add(new Tuple2<>(DataTypeUtils.toAttribute(field), columns.size()));
    }
    // Spark pulls the records, so it is handed each one just before it asks.
    AtomicReference<Writable> current = new AtomicReference<>();
    scala.collection.Iterator<InternalRow> rows =
        HadoopTableReader.fillObject(
            JavaConverters.asScalaIterator(Stream.generate(current::get).iterator()),
            own,
            Scala.seq(columns),
            new GenericInternalRow(columns.size()),
            table);
    SerDeRecords<?, ?> records = SerDeRecords.open(job, source, FileRange.whole(file));
    return new SourceRows() {
      @Override
      public @Nullable InternalRow next() throws IOException {
        Writable record = records.next();
        if (record == null) {
          return null;
        }
        current.set(record);
        return rows.next();
      }

      @Override
      public void close() throws IOException {
        records.close();
      }
    };
  }

  /** Spark takes a Hive table's SerDe parameters, and its properties for the format, as options. */
  private static Configuration options(ConversionContext conversion, SourceFile file) {
    Configuration conf = StorageFileSystem.configuration(conversion.environment(), file.location());
    HiveTable table = conversion.source().table();
    if (conversion.source().provider() == null) {
      table
          .properties()
          .forEach(
              (key, value) -> {
                if (key.startsWith("parquet.") || key.startsWith("orc.")) {
                  conf.set(key, value);
                }
              });
    }
    table.layout().serdeProperties().forEach(conf::set);
    return conf;
  }

  private static TaskAttemptContext task(Configuration conf) {
    return new TaskAttemptContextImpl(conf, new TaskAttemptID());
  }

  private interface Start {
    void run() throws IOException, InterruptedException;
  }

  private static SourceRows batches(RecordReader<?, ?> reader, Start start) {
    return new SourceRows() {
      private @Nullable Iterator<InternalRow> batch;

      @Override
      public @Nullable InternalRow next() throws IOException {
        try {
          if (batch == null) {
            start.run();
          }
          while (batch == null || !batch.hasNext()) {
            if (!reader.nextKeyValue()) {
              return null;
            }
            batch = ((ColumnarBatch) reader.getCurrentValue()).rowIterator();
          }
          return batch.next();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException();
        }
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }
}
