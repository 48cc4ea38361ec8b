package dev.calve.jobs.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/**
 * Stands in for EMR's InputFormat, which AWS does not publish. A CloudTrail file is one JSON
 * object, and each of its {@code Records} is a line for the SerDe.
 */
public final class CloudTrailRecords extends FileInputFormat<NullWritable, Text> {
  public static final String STANDS_FOR = "com.amazon.emr.cloudtrail.CloudTrailInputFormat";

  @Override
  protected boolean isSplitable(FileSystem files, Path file) {
    return false;
  }

  @Override
  public RecordReader<NullWritable, Text> getRecordReader(
      InputSplit split, JobConf job, Reporter reporter) throws IOException {
    Path file = ((FileSplit) split).getPath();
    CompressionCodec codec = new CompressionCodecFactory(job).getCodec(file);
    InputStream bytes = file.getFileSystem(job).open(file);
    try {
      return new Records(
          HiveJson.JSON.createParser(codec == null ? bytes : codec.createInputStream(bytes)));
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw e;
    }
  }

  private record Records(JsonParser parser) implements RecordReader<NullWritable, Text> {
    @Override
    public boolean next(NullWritable key, Text line) throws IOException {
      if (parser.currentToken() == null) {
        if (parser.nextToken() == null) {
          return false;
        }
        require(
            "Records".equals(parser.nextFieldName())
                && parser.nextToken() == JsonToken.START_ARRAY);
      }
      if (parser.nextToken() == JsonToken.END_ARRAY) {
        require(parser.nextToken() == JsonToken.END_OBJECT && parser.nextToken() == null);
        return false;
      }
      require(parser.isExpectedStartObjectToken());
      line.set(object());
      return true;
    }

    private String object() throws IOException {
      StringWriter text = new StringWriter();
      try (JsonGenerator out = HiveJson.JSON.createGenerator(text)) {
        do {
          // A number keeps its digits.
          if (parser.currentToken().isNumeric()) {
            out.writeNumber(parser.getText());
          } else {
            out.copyCurrentEvent(parser);
          }
        } while (!out.getOutputContext().inRoot() && parser.nextToken() != null);
      }
      return text.toString();
    }

    private static void require(boolean expected) throws IOException {
      if (!expected) {
        throw new IOException("it is no CloudTrail log, which holds only {\"Records\": [...]}");
      }
    }

    @Override
    public NullWritable createKey() {
      return NullWritable.get();
    }

    @Override
    public Text createValue() {
      return new Text();
    }

    @Override
    public long getPos() {
      return 0;
    }

    @Override
    public float getProgress() {
      return 0;
    }

    @Override
    public void close() throws IOException {
      parser.close();
    }
  }
}
