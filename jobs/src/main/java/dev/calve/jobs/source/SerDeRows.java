package dev.calve.jobs.source;

import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.table.Layout;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.schema.Target;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Properties;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.serde2.Deserializer;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file through its partition's InputFormat and SerDe, and converts to the table's types as
 * Hive does.
 */
final class SerDeRows implements SourceRows {
  private final JobConf job;
  private final Records<?, ?> records;
  private final Deserializer deserializer;
  private final Converter toTable;
  private final Function<Object, InternalRow> convert;
  private final int footerLines;
  private final Deque<Writable> heldBack = new ArrayDeque<>();
  private int headerLines;

  SerDeRows(Conversion conversion, SourceFile file, Target columns, Coercion coercion)
      throws IOException {
    Source source = conversion.source();
    Layout layout = file.layout();
    Properties properties = SerDes.properties(source, layout);
    boolean avro = source.formatOf(layout) == SourceFormat.AVRO;
    job = new JobConf(conversion.site().hadoop());
    job.setClassLoader(Thread.currentThread().getContextClassLoader());
    headerLines =
        avro ? 0 : Integer.parseInt(properties.getProperty("skip.header.line.count", "0").strip());
    footerLines =
        avro ? 0 : Integer.parseInt(properties.getProperty("skip.footer.line.count", "0").strip());
    try {
      deserializer = SerDes.deserializer(new JobConf(job), source, layout);
      ObjectInspector own = deserializer.getObjectInspector();
      Target row = conversion.target().row();
      // Avro's SerDe already answers in the table's types, and may list partition columns among
      // them.
      ObjectInspector table =
          avro
              ? own
              : TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
                  HiveValues.typeInfo(row.declared()));
      toTable = avro ? value -> value : ObjectInspectorConverters.getConverter(own, table);
      convert = new HiveValues(coercion, avro).row(columns, table);
    } catch (SerDeException e) {
      throw new IOException(e);
    }
    properties.stringPropertyNames().forEach(key -> job.set(key, properties.getProperty(key)));
    FileSplit whole = new FileSplit(new Path(file.location()), 0, file.size(), new String[0]);
    records =
        new Records<>(SerDes.inputFormat(job, layout).getRecordReader(whole, job, Reporter.NULL));
  }

  @Override
  public @Nullable InternalRow next() throws IOException {
    for (Writable record; (record = records.next()) != null; ) {
      if (headerLines > 0) {
        headerLines--;
        continue;
      }
      if (footerLines > 0) {
        heldBack.add(WritableUtils.clone(record, job));
        if (heldBack.size() <= footerLines) {
          continue;
        }
        record = heldBack.remove();
      }
      try {
        return convert.apply(toTable.convert(deserializer.deserialize(record)));
      } catch (SerDeException e) {
        throw new IOException(e);
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    records.reader.close();
  }

  private static final class Records<K, V> {
    private final RecordReader<K, V> reader;
    private final K key;
    private final V value;

    Records(RecordReader<K, V> reader) {
      this.reader = reader;
      this.key = reader.createKey();
      this.value = reader.createValue();
    }

    @Nullable Writable next() throws IOException {
      return reader.next(key, value) ? (Writable) value : null;
    }
  }
}
