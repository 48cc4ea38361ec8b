package dev.calve.jobs.source;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.runtime.StorageFileSystem;
import dev.calve.jobs.schema.Target;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hive.serde2.Deserializer;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file through its partition's InputFormat and SerDe, and converts to the table's types as
 * Hive does.
 */
final class SerDeRows implements SourceRows {
  private final SerDeRecords<?, ?> records;
  private final Deserializer deserializer;
  private final Converter toTable;
  private final Function<Object, InternalRow> convert;

  SerDeRows(ConversionContext conversion, FileRange range, Target columns, Coercion coercion)
      throws IOException {
    SourceFile file = range.file();
    Source source = conversion.source();
    SourceFormat format = source.formatOf(file.layout());
    JobConf job =
        SerDes.job(
            format == SourceFormat.PARQUET
                ? StorageFileSystem.configuration(conversion.environment(), file.location())
                : conversion.environment().hadoop(),
            source);
    try {
      deserializer = SerDes.deserializer(job, source, file.layout());
      if (deserializer instanceof HiveJson json && !conversion.readByAthena()) {
        json.whenKeepingText(
            () ->
                coercion.remark(
                    new FileProblem(
                        Code.ENGINES_DISAGREE,
                        "a string column holds a JSON object or array, which Spark and Hive 2 garble and calve keeps as text, as Athena does")));
      }
      ObjectInspector own = deserializer.getObjectInspector();
      TypeInfo declared = HiveValues.typeInfo(conversion.target().row().declared());
      // Avro's SerDe already answers in the table's types, and may list partition columns. So does
      // Hive's usual one, unless the partition has other columns.
      boolean typed =
          format == SourceFormat.AVRO
              || ((deserializer.getClass() == LazySimpleSerDe.class
                      || deserializer instanceof OpenXJson
                      || source.hasUnions())
                  && own.getTypeName().equals(declared.getTypeName()));
      ObjectInspector table =
          typed ? own : TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(declared);
      Converter hives = ObjectInspectorConverters.getConverter(own, table);
      toTable =
          SerDes.typedByAthena(file.layout(), conversion.readByAthena())
              ? losingNothing(hives, conversion.target().row())
              : hives;
      convert = new HiveValues(coercion, format.holdsInstants()).row(columns, table);
    } catch (SerDeException e) {
      throw new IOException(e);
    }
    records = SerDeRecords.open(job, source, range);
  }

  /** Hive's conversion gives null for text that Athena refuses, or reads as a count of days. */
  private static Converter losingNothing(Converter hives, Target row) {
    return texts -> {
      Object values = hives.convert(texts);
      for (int i = 0;
          texts instanceof List<?> fields && i < Math.min(fields.size(), row.children().size());
          i++) {
        if (((List<?>) values).get(i) == null
            && fields.get(i) instanceof String text
            && !text.isBlank()) {
          Target column = row.children().get(i);
          throw new FileProblem(
                  Code.UNREADABLE_VALUE,
                  "column %s holds '%.40s', which Hive's rules do not turn into %s"
                      .formatted(column.path(), text, column.declared().text()))
              .rejection();
        }
      }
      return values;
    };
  }

  @Override
  public @Nullable InternalRow next() throws IOException {
    Writable record = records.next();
    try {
      return record == null
          ? null
          : convert.apply(toTable.convert(deserializer.deserialize(record)));
    } catch (SerDeException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
