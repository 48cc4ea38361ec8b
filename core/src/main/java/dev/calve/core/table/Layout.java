package dev.calve.core.table;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * How the files of a table or of one partition are read: Hive's storage descriptor without its
 * location. A class that the catalog does not name is the empty string.
 */
public record Layout(
    List<Column> columns,
    String inputFormat,
    String outputFormat,
    String serde,
    Map<String, String> serdeProperties,
    List<String> bucketColumns)
    implements Serializable {

  /** Whether the folder's files are lists of the data files. */
  public boolean symlinks() {
    return inputFormat.endsWith("SymlinkTextInputFormat");
  }

  /** The same with the formats of the listed files, which Trino and Athena take from the SerDe. */
  public Layout withoutSymlinks() {
    if (!symlinks()) {
      return this;
    }
    String io = "org.apache.hadoop.hive.ql.io.";
    String binary =
        switch (serde.substring(serde.lastIndexOf('.') + 1)) {
          case "ParquetHiveSerDe" -> io + "parquet.MapredParquet";
          case "OrcSerde" -> io + "orc.Orc";
          case "AvroSerDe" -> io + "avro.AvroContainer";
          default -> null;
        };
    return new Layout(
        columns,
        Objects.requireNonNullElse(binary, "org.apache.hadoop.mapred.Text") + "InputFormat",
        Objects.requireNonNullElse(binary, io + "HiveIgnoreKeyText") + "OutputFormat",
        serde,
        serdeProperties,
        bucketColumns);
  }
}
