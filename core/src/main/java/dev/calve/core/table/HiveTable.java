package dev.calve.core.table;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A catalog entry, the same for a metastore and for Glue. It may be a view or an Iceberg table.
 *
 * @param type the catalog's own word, such as {@code EXTERNAL_TABLE}
 * @param managed whether dropping the entry would delete its files
 * @param location empty where the catalog gives none
 * @param properties the entry's parameters; the table's comment is {@code comment}
 */
public record HiveTable(
    TableName name,
    String type,
    boolean managed,
    @Nullable String owner,
    String location,
    Layout layout,
    List<Column> partitionKeys,
    Map<String, String> properties)
    implements Serializable {

  public boolean iceberg() {
    return "iceberg".equalsIgnoreCase(properties.get("table_type"));
  }

  public boolean view() {
    return type.toUpperCase(Locale.ROOT).endsWith("_VIEW");
  }

  /** Whether a property is {@code true}, in any letter case. */
  public boolean flag(String property) {
    return properties.entrySet().stream()
        .anyMatch(
            p ->
                p.getKey().equalsIgnoreCase(property)
                    && Boolean.parseBoolean(p.getValue().strip()));
  }

  /** Whether this is a Hive ACID table, of either kind. */
  public boolean transactional() {
    return flag("transactional");
  }

  /** Whether it is transactional, and allows updates and deletes. */
  public boolean fullAcid() {
    return transactional()
        && !"insert_only".equalsIgnoreCase(properties.get("transactional_properties"));
  }

  /** The same rows' definition in an ordinary table, whose folders hold just its data files. */
  public HiveTable plain() {
    Map<String, String> others = new TreeMap<>(properties);
    others
        .keySet()
        .removeIf(
            key ->
                key.matches(
                    "(?i)transactional(_properties)?|projection\\..*|storage\\.location\\.template"));
    return new HiveTable(
        name, type, managed, owner, location, layout.withoutSymlinks(), partitionKeys, others);
  }

  public HiveTable named(TableName other) {
    return new HiveTable(other, type, managed, owner, location, layout, partitionKeys, properties);
  }

  public HiveTable withColumns(List<Column> columns) {
    Layout changed =
        new Layout(
            columns,
            layout.inputFormat(),
            layout.outputFormat(),
            layout.serde(),
            layout.serdeProperties(),
            layout.bucketColumns());
    return new HiveTable(name, type, managed, owner, location, changed, partitionKeys, properties);
  }

  public HiveTable withProperties(Map<String, String> others) {
    return new HiveTable(name, type, managed, owner, location, layout, partitionKeys, others);
  }

  /**
   * The same table in another folder, which Spark also keeps in the SerDe property {@code path}.
   */
  public HiveTable at(String folder) {
    Map<String, String> serdeProperties = new TreeMap<>(layout.serdeProperties());
    serdeProperties.replaceAll((key, value) -> key.equalsIgnoreCase("path") ? folder : value);
    return new HiveTable(
        name,
        type,
        managed,
        owner,
        folder,
        new Layout(
            layout.columns(),
            layout.inputFormat(),
            layout.outputFormat(),
            layout.serde(),
            serdeProperties,
            layout.bucketColumns()),
        partitionKeys,
        properties);
  }
}
