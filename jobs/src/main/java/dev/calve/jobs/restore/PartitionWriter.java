package dev.calve.jobs.restore;

import static java.util.Objects.requireNonNull;

import dev.calve.core.job.RestoreJob;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.table.Locations;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.source.CheckedRows;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.verify.RowChecksum;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.jspecify.annotations.Nullable;

/** Writes a task's rows into a file for each partition, and reads each file back as Hive would. */
record PartitionWriter(ConversionContext conversion, HiveWriters writers, String root)
    implements Serializable {
  /**
   * The places, in a row, of the structs that hold its keys, Iceberg's values and those to write.
   */
  static final int KEYS = 0;

  static final int AS_READ = 1;
  static final int AS_DECLARED = 2;

  /** One file, or why it does not hold what it should. */
  record Checked(RestoreJob.Written written, @Nullable String fault) implements Serializable {}

  /** The rows come sorted by their keys. */
  List<Checked> write(Iterator<InternalRow> rows) throws IOException {
    PartitionValues values = conversion.partitionValues();
    int keys = conversion.target().partitionColumns().size();
    int columns = writers.schema().size();
    List<Checked> written = new ArrayList<>();
    InternalRow current = null;
    OpenFile file = null;
    while (rows.hasNext()) {
      InternalRow row = rows.next();
      InternalRow key = row.getStruct(KEYS, Math.max(1, keys));
      if (!key.equals(current)) {
        if (file != null) {
          written.add(file.finish());
        }
        current = key.copy();
        file = new OpenFile(values.texts(key));
      }
      requireNonNull(file)
          .add(row.getStruct(AS_READ, columns), row.getStruct(AS_DECLARED, columns));
    }
    if (file != null) {
      written.add(file.finish());
    }
    return written;
  }

  private final class OpenFile {
    private final List<String> values;
    private final String folder;
    private final OutputWriter writer;
    private final RowChecksum expected = new RowChecksum(conversion.target().row());

    OpenFile(List<String> values) throws IOException {
      StringBuilder path = new StringBuilder();
      for (int i = 0; i < values.size(); i++) {
        String key = conversion.target().partitionColumns().get(i).name();
        // Hive's keys are in lower case, whatever spelling Spark has recorded.
        path.append(
                ExternalCatalogUtils.getPartitionPathString(
                    conversion.source().provider() == null ? key.toLowerCase(Locale.ROOT) : key,
                    values.get(i)))
            .append('/');
      }
      this.values = values;
      this.folder = path.toString();
      writer = writers.open(location());
      writeSkippedLines(ReaderSettings.HEADER_LINES);
    }

    private String location() {
      return Locations.trimmed(root + "/" + folder);
    }

    void add(InternalRow asRead, InternalRow asDeclared) {
      expected.add(asRead);
      writer.write(asDeclared);
    }

    Checked finish() throws IOException {
      writeSkippedLines(ReaderSettings.FOOTER_LINES);
      writer.close();
      String name = writer.path().substring(writer.path().lastIndexOf('/') + 1);
      return new Checked(new RestoreJob.Written(values, folder + name, expected.rows()), fault());
    }

    private void writeSkippedLines(String setting) {
      Source source = conversion.source();
      boolean skips = source.provider() == null && source.format() == SourceFormat.SERDE;
      int lines = skips ? Integer.parseInt(source.setting(setting).orElse("0").strip()) : 0;
      for (int line = 0; line < lines; line++) {
        writer.write(new GenericInternalRow(writers.schema().size()));
      }
    }

    private @Nullable String fault() throws IOException {
      if (values.contains("")) {
        return "Hive has no partition for an empty string";
      }
      StoredFile stored = conversion.storage().stat(writer.path()).orElseThrow();
      if (!FileSelector.names(conversion.source()).test(stored.name())) {
        return "the table's pathGlobFilter would hide the file " + stored.name();
      }
      SourceFile file =
          new SourceFile(
              writer.path(),
              stored.size(),
              stored.modifiedMillis(),
              location(),
              values,
              conversion.source().table().layout());
      RowChecksum actual = new RowChecksum(conversion.target().row());
      try (CheckedRows rows =
          CheckedRows.open(
              conversion,
              file,
              Footer.read(conversion.environment(), conversion.source(), file).shape(),
              remark -> {})) {
        for (InternalRow row; (row = rows.next()) != null; ) {
          actual.add(row);
        }
      } catch (FileRejectedException rejection) {
        return rejection.problem().cause();
      }
      return actual.matches(expected)
          ? null
          : "the table's format or types cannot hold some of its values exactly";
    }
  }
}
