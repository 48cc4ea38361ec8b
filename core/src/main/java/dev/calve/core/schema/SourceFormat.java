package dev.calve.core.schema;

/** How a folder's files are read today. */
public enum SourceFormat {
  PARQUET,
  ORC,
  AVRO,
  /** Text, SequenceFile, RCFile or anything else that an InputFormat and a SerDe read. */
  SERDE,
  /** A Spark data source such as CSV or JSON. */
  SPARK;

  /** Whether Iceberg has a reader for such files. */
  public boolean referable() {
    return this == PARQUET || this == ORC || this == AVRO;
  }

  /** Whether a timestamp in such files is a point in time, rather than a reading of the clock. */
  public boolean holdsInstants() {
    return this == PARQUET || this == AVRO || this == SPARK;
  }
}
