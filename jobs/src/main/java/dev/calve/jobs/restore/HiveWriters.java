package dev.calve.jobs.restore;

import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.table.Layout;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.SerDes;
import dev.calve.jobs.source.SparkFormat;
import java.io.IOException;
import java.io.Serializable;
import java.util.UUID;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.hive.execution.HiveFileFormat;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/** Opens files in a table's own format, with the writer that Spark would use for it. */
record HiveWriters(
    ConversionContext conversion,
    @Nullable OutputWriterFactory factory,
    SerializableConfiguration conf,
    StructType schema)
    implements Serializable {

  static HiveWriters of(SparkSession spark, ConversionContext conversion) throws IOException {
    Source source = conversion.source();
    // Hive reads Parquet's old list layout and the Julian calendar; Spark reads both, given the
    // footer's note.
    spark.conf().set("spark.sql.parquet.writeLegacyFormat", source.provider() == null);
    spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY");
    HiveType declared = conversion.target().row().declared();
    StructType schema =
        (StructType)
            (source.format() == SourceFormat.AVRO
                ? withoutSmallIntegers(SparkFormat.type(declared))
                : SparkFormat.type(declared));
    Job job = Job.getInstance(conversion.environment().hadoop());
    JavaConverters.mapAsJavaMap(spark.sessionState().conf().getAllConfs())
        .forEach(job.getConfiguration()::set);
    OutputWriterFactory factory =
        SerDeWriter.neededFor(source)
            ? null
            : format(source)
                .prepareWrite(spark, job, SparkFormat.options(source, conversion.zone()), schema);
    return new HiveWriters(
        conversion, factory, new SerializableConfiguration(job.getConfiguration()), schema);
  }

  /** Avro has none. Reading the file back shows whether the values fit them. */
  private static DataType withoutSmallIntegers(DataType type) {
    return DataType.fromJson(
        type.json().replaceAll("(?i)(type\":)\"(byte|short)\"", "$1\"integer\""));
  }

  private static FileFormat format(Source source) {
    if (source.format() == SourceFormat.PARQUET) {
      return new ParquetFileFormat();
    }
    if (source.format() == SourceFormat.ORC) {
      return new OrcFileFormat();
    }
    Layout layout = source.table().layout();
    return SparkFormat.fileFormat(source)
        .orElseGet(
            () -> {
              TableDesc table =
                  new TableDesc(
                      SerDes.load(layout.inputFormat()).asSubclass(InputFormat.class),
                      SerDes.load(layout.outputFormat()),
                      SerDes.properties(source, layout));
              FileSinkDesc sink = new FileSinkDesc();
              sink.setTableInfo(table);
              return new HiveFileFormat(sink);
            });
  }

  OutputWriter open(String folder) throws IOException {
    if (factory == null) {

      String extension = conversion.source().format() == SourceFormat.AVRO ? ".avro" : "";
      return new SerDeWriter(conversion, schema, folder + "/part-" + UUID.randomUUID() + extension);
    }
    TaskAttemptContext task = new TaskAttemptContextImpl(conf.value(), new TaskAttemptID());
    return factory.newInstance(
        folder + "/part-" + UUID.randomUUID() + factory.getFileExtension(task), schema, task);
  }
}
