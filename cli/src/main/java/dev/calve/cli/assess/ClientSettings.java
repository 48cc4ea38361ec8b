package dev.calve.cli.assess;

import dev.calve.core.job.SparkVersion;
import dev.calve.core.settings.CalveSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What one query engine needs before it meets a converted table. */
record ClientSettings(String engine, String advice, List<String> settings) {
  static final String HEADING =
      "Before a cut-over, every reader and writer must be ready for Iceberg";

  boolean anySetting() {
    return !settings.isEmpty();
  }

  /** The lines for {@code spark-defaults.conf}. */
  static ClientSettings spark(Optional<String> catalog, SparkVersion version) {
    boolean glue = catalog.filter("glue"::equalsIgnoreCase).isPresent();
    List<String> lines =
        new ArrayList<>(
            List.of(
                "spark.jars "
                    + (version == SparkVersion.V3_5
                            ? CalveSettings.EXTENSION_JAR
                            : CalveSettings.EXTENSION_JAR_4)
                        .fromLauncher()
                        .orElse("/path/to/" + version.jar("calve-extension")),
                "spark.sql.extensions dev.calve.extension.CalveExtensions,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "spark.sql.catalog.spark_catalog dev.calve.extension.CalveSessionCatalog",
                "spark.sql.catalog.spark_catalog.type " + (glue ? "glue" : "hive"),
                "spark.sql.iceberg.check-ordering false"));
    if (glue) {
      lines.add("spark.sql.catalog.spark_catalog.glue.skip-name-validation true");
    }
    catalog
        .filter(uri -> uri.startsWith("thrift://"))
        .ifPresent(uri -> lines.add("spark.hadoop.hive.metastore.uris " + uri));
    return new ClientSettings(
        "Spark",
        "Add iceberg-spark-runtime%s to the class path, and these lines to spark-defaults.conf. Jobs then run unchanged on both sides of a cut-over."
            .formatted(glue ? " and iceberg-aws-bundle" : ""),
        lines);
  }

  /** The settings for a catalog's URI; for either kind of catalog if it is not known. */
  static List<ClientSettings> of(Optional<String> catalog) {
    boolean glue = catalog.filter("glue"::equalsIgnoreCase).isPresent();
    String uri = catalog.orElse("thrift://HOST:PORT");

    return List.of(
        spark(catalog, SparkVersion.V3_5),
        new ClientSettings(
            "Trino",
            "Add an Iceberg catalog, and let the Hive catalog redirect to it, so that queries keep their names.",
            List.of(
                "# etc/catalog/iceberg.properties",
                "connector.name=iceberg",
                glue ? "iceberg.catalog.type=glue" : "hive.metastore.uri=" + uri,
                "# etc/catalog/hive.properties",
                "hive.iceberg-catalog-name=iceberg")),
        new ClientSettings(
            "Hive",
            "Hive 4 has Iceberg built in. Hive 2 and 3 need iceberg-hive-runtime, whose last release is 1.7, and may read a converted table's partition columns as NULL: try one table first.",
            List.of(
                "ADD JAR /path/to/iceberg-hive-runtime.jar;",
                "SET hive.vectorized.execution.enabled=false;")),
        new ClientSettings(
            "Athena",
            "Needs the Glue catalog and engine version 3. See the finding TRINO_TIMESTAMPS, since it derives from Trino. Remove MSCK REPAIR and ADD PARTITION from jobs. Its DROP TABLE deletes an Iceberg table's files, the source's among them.",
            List.of()));
  }
}
