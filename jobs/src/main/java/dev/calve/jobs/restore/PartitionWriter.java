package dev.calve.jobs.restore;

import dev.calve.core.job.RestoreJob.Folder;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.Refusal;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.source.CheckedRows;
import dev.calve.jobs.verify.RowChecksum;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes a task's rows into a file for each partition, and reads each file back as Hive would.
 *
 * @param wanted the partitions to write; null for all
 */
record PartitionWriter(
    Conversion conversion, HiveWriters writers, String root, @Nullable Set<List<String>> wanted)
    implements Serializable {
  /**
   * The places, in a row, of the structs that hold its keys, Iceberg's values and those to write.
   */
  static final int KEYS = 0;

  static final int AS_READ = 1;
  static final int AS_DECLARED = 2;

  /** One file, or why it does not hold what it should. */
  record Written(Folder folder, String file, long rows, @Nullable String fault)
      implements Serializable {}

  /** The rows come sorted by their keys. */
  List<Written> write(Iterator<InternalRow> rows) throws IOException {
    PartitionValues values = conversion.partitionValues();
    int keys = conversion.target().partitionColumns().size();
    int columns = writers.schema().size();
    List<Written> written = new ArrayList<>();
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
        List<String> texts = values.texts(key);
        file = wanted == null || wanted.contains(texts) ? new OpenFile(texts) : null;
      }
      if (file != null) {
        file.add(row.getStruct(AS_READ, columns), row.getStruct(AS_DECLARED, columns));
      }
    }
    if (file != null) {
      written.add(file.finish());
    }
    return written;
  }

  private final class OpenFile {
    private final Folder folder;
    private final OutputWriter writer;
    private final RowChecksum expected = new RowChecksum(conversion.target().row());

    OpenFile(List<String> values) {
      StringBuilder location = new StringBuilder(root);
      for (int i = 0; i < values.size(); i++) {
        location
            .append('/')
            .append(
                ExternalCatalogUtils.getPartitionPathString(
                    conversion.target().partitionColumns().get(i).name(), values.get(i)));
      }
      folder = new Folder(values, location.toString());
      writer = writers.open(folder.location());
      writeSkippedLines("skip.header.line.count");
    }

    void add(InternalRow asRead, InternalRow asDeclared) {
      expected.add(asRead);
      writer.write(asDeclared);
    }

    Written finish() throws IOException {
      writeSkippedLines("skip.footer.line.count");
      writer.close();
      return new Written(folder, writer.path(), expected.rows(), fault());
    }

    private void writeSkippedLines(String setting) {
      Source source = conversion.source();
      boolean skips = source.provider() == null && source.format() == SourceFormat.SERDE;
      int lines =
          skips
              ? Integer.parseInt(
                  source.setting(source.table().layout(), setting).orElse("0").strip())
              : 0;
      for (int line = 0; line < lines; line++) {
        writer.write(new GenericInternalRow(writers.schema().size()));
      }
    }

    private @Nullable String fault() throws IOException {
      if (folder.values().contains("")) {
        return "Hive has no partition for an empty string";
      }
      StoredFile stored = conversion.storage().stat(writer.path()).orElseThrow();
      SourceFile file =
          new SourceFile(
              writer.path(),
              stored.size(),
              stored.modifiedMillis(),
              folder.location(),
              folder.values(),
              conversion.source().table().layout());
      RowChecksum actual = new RowChecksum(conversion.target().row());
      try (CheckedRows rows =
          CheckedRows.open(conversion, file, Footer.read(conversion, file).shape(), remark -> {})) {
        for (InternalRow row; (row = rows.next()) != null; ) {
          actual.add(row);
        }
      } catch (Refusal refusal) {
        return refusal.trouble().cause();
      }
      return actual.matches(expected)
          ? null
          : "the table's format or types cannot hold some of its values exactly";
    }
  }
}
