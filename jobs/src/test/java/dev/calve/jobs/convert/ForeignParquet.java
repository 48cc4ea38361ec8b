package dev.calve.jobs.convert;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Writes a Parquet file of one row with Parquet's own library, so that it bears no mark of Spark.
 */
final class ForeignParquet {
  private ForeignParquet() {}

  static void write(Path file, String fields, Consumer<Group> fill) {
    MessageType schema = MessageTypeParser.parseMessageType("message row {" + fields + "}");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(file.toUri()))
            .withType(schema)
            .build()) {
      Group row = new SimpleGroup(schema);
      fill.accept(row);
      writer.write(row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
