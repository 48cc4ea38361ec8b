package dev.calve.jobs.source;

import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.storage.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.jspecify.annotations.Nullable;

/** A file's records as its InputFormat gives them, without the header and footer lines. */
final class SerDeRecords<K, V> implements Closeable {
  private final JobConf job;
  private final RecordReader<K, V> reader;
  private final K key;
  private final V value;
  private final int footerLines;
  private final Deque<Writable> heldBack = new ArrayDeque<>();
  private int headerLines;

  private SerDeRecords(JobConf job, RecordReader<K, V> reader, int headerLines, int footerLines) {
    this.job = job;
    this.reader = reader;
    this.key = reader.createKey();
    this.value = reader.createValue();
    this.headerLines = headerLines;
    this.footerLines = footerLines;
  }

  static SerDeRecords<?, ?> open(JobConf job, Source source, FileRange range) throws IOException {
    SourceFile file = range.file();
    boolean lines = source.formatOf(file.layout()) == SourceFormat.SERDE;
    int header = lines && range.start() == 0 ? count(source, ReaderSettings.HEADER_LINES) : 0;
    int footer = lines ? count(source, ReaderSettings.FOOTER_LINES) : 0;
    FileSplit split =
        new FileSplit(new Path(file.location()), range.start(), range.length(), new String[0]);
    return new SerDeRecords<>(
        job,
        SerDes.inputFormat(job, file.layout()).getRecordReader(split, job, Reporter.NULL),
        header,
        footer);
  }

  private static int count(Source source, String setting) {
    return Integer.parseInt(source.setting(setting).orElse("0").strip());
  }

  /** Null at the end. */
  @Nullable Writable next() throws IOException {
    while (reader.next(key, value)) {
      if (headerLines > 0) {
        headerLines--;
      } else if (footerLines <= 0) {
        return (Writable) value;
      } else {
        heldBack.add(WritableUtils.clone((Writable) value, job));
        if (heldBack.size() > footerLines) {
          return heldBack.remove();
        }
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
