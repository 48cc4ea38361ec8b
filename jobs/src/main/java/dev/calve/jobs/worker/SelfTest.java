package dev.calve.jobs.worker;

import dev.calve.core.CalveException;
import dev.calve.core.job.DoctorJob;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.WorkerEnvironment;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.IcebergBuild;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.package$;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Runs a {@link DoctorJob} in a task, since executors may have other jars and credentials than the
 * driver.
 */
final class SelfTest {
  private SelfTest() {}

  static DoctorJob.Result run(JobContext context, DoctorJob job) {
    WorkerEnvironment environment = context.environment();
    String source = job.source();
    String folder = job.folder();
    return context.inTask(
        () -> {
          writeAndRead(environment.storage().io(), folder + "/probe.parquet");
          return new DoctorJob.Result(
              package$.MODULE$.SPARK_VERSION(),
              IcebergBuild.version(),
              source == null ? null : readFirstFile(environment, new Path(source)));
        });
  }

  private static String readFirstFile(WorkerEnvironment environment, Path folder)
      throws IOException {
    FileSystem files = folder.getFileSystem(environment.hadoop());
    try {
      RemoteIterator<LocatedFileStatus> listed = files.listFiles(folder, true);
      if (listed.hasNext()) {
        try (InputStream in = files.open(listed.next().getPath())) {
          in.readNBytes(1);
        }
      }
    } catch (FileNotFoundException ignored) {
      // A table without rows may have no folder.
    }
    return files.getClass().getSimpleName();
  }

  private static void writeAndRead(FileIO io, String location) throws IOException {
    Schema schema = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    try (DataWriter<InternalRow> writer =
        FormatModelRegistry.<InternalRow, StructType>dataWriteBuilder(
                FileFormat.PARQUET,
                InternalRow.class,
                EncryptedFiles.plainAsEncryptedOutput(io.newOutputFile(location)))
            .schema(schema)
            .engineSchema(SparkSchemaUtil.convert(schema))
            .spec(PartitionSpec.unpartitioned())
            .set(
                TableProperties.PARQUET_COMPRESSION,
                TableProperties.PARQUET_COMPRESSION_DEFAULT_SINCE_1_4_0)
            .overwrite()
            .build()) {
      writer.write(new GenericInternalRow(new Object[] {7L}));
    }
    try (CloseableIterable<ColumnarBatch> batches =
        FormatModelRegistry.<ColumnarBatch, StructType>readBuilder(
                FileFormat.PARQUET, ColumnarBatch.class, io.newInputFile(location))
            .project(schema)
            .idToConstant(Map.of())
            .recordsPerBatch(1)
            .build()) {
      if (batches.iterator().next().getRow(0).getLong(0) != 7) {
        throw CalveException.failed("Iceberg read another row than it had written.");
      }
    }
  }
}
