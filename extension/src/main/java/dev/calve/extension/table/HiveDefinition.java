package dev.calve.extension.table;

import dev.calve.extension.version.ThisSpark;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/** The catalog entry that a table had until its cut-over. */
public record HiveDefinition(
    boolean managed,
    String location,
    Layout layout,
    List<Key> partitionKeys,
    Map<String, String> properties) {
  /** Hive's storage descriptor. */
  public record Layout(
      String inputFormat,
      String outputFormat,
      String serde,
      Map<String, String> serdeProperties,
      List<String> bucketColumns) {}

  /** A partition key. */
  public record Key(String name) {}

  /** The Spark data source; empty for a SerDe table. */
  public Optional<String> provider() {
    return Optional.ofNullable(properties.get("spark.sql.sources.provider"))
        .filter(provider -> !provider.equalsIgnoreCase("hive"));
  }

  /** The table's folder. A data source table's entry may have a placeholder for it. */
  public String folder() {
    return provider().flatMap(provider -> option("path")).orElse(location).replaceFirst("/+$", "");
  }

  public Optional<String> option(String name) {
    return Optional.ofNullable(new CaseInsensitiveStringMap(layout.serdeProperties()).get(name));
  }

  /** The SerDe's properties or the data source's options, without the table's own path. */
  public Map<String, String> options() {
    Map<String, String> options = new TreeMap<>(layout.serdeProperties());
    options.keySet().removeIf("path"::equalsIgnoreCase);
    return options;
  }

  public boolean bucketed() {
    return !layout.bucketColumns().isEmpty()
        || properties.containsKey("spark.sql.sources.schema.numBuckets");
  }

  /** Whether Spark could not write the Hive table, so that no job expects Hive's ways of it. */
  boolean beyondSpark() {
    return Boolean.parseBoolean(properties.get("transactional"))
        || layout.inputFormat().endsWith("SymlinkTextInputFormat");
  }

  int keyCount() {
    String sparks = properties.get("spark.sql.sources.schema.numPartCols");
    return provider().isPresent() && sparks != null
        ? Integer.parseInt(sparks)
        : partitionKeys.size();
  }

  /** A table of this format, for Spark's own catalog. */
  public CatalogTable describe(
      TableIdentifier name,
      Option<URI> folder,
      StructType schema,
      List<String> keys,
      Map<String, String> tableProperties) {
    Function<String, Option<String>> hives =
        className -> Option.apply(className.isEmpty() || provider().isPresent() ? null : className);
    return ThisSpark.table(
        name,
        new CatalogStorageFormat(
            folder,
            hives.apply(layout.inputFormat()),
            hives.apply(layout.outputFormat()),
            hives.apply(layout.serde()),
            false,
            Scala.immutable(options())),
        schema,
        provider().orElse("hive"),
        keys,
        !keys.isEmpty(),
        Scala.immutable(tableProperties));
  }
}
