package dev.calve.core.table;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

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
    implements Serializable {}
