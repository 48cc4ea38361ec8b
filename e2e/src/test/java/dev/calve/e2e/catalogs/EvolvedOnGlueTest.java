package dev.calve.e2e.catalogs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Json;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TableName;
import dev.calve.e2e.evolve.Evolving;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.aws.Minio;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After each kind of change to a converted table on Glue, Spark, Trino and pyiceberg agree. */
@Tag("external")
@Tag("slow")
class EvolvedOnGlueTest {
  private static Aws aws;
  private static Trino trino;
  private static StockSpark spark;
  private static Engine engine;
  private static Database db;

  @BeforeAll
  static void start() throws IOException {
    aws = new Aws(true);
    trino =
        new Trino(
            Lake.folder("trino"),
            Map.of(
                "glue",
                "connector.name=iceberg\niceberg.catalog.type=glue\n" + aws.trinoProperties()));
    StockSpark.Builder builder =
        StockSpark.in(Lake.folder("glue-spark"), Lake.metastore())
            .classPath(awsSdk())
            .set("aws.region", Minio.REGION)
            .set("aws.accessKeyId", Minio.ACCESS_KEY)
            .set("aws.secretAccessKey", Minio.SECRET_KEY)
            .set("spark.sql.catalog.glue", "org.apache.iceberg.spark.SparkCatalog");
    Map.of(
            "type",
            "glue",
            "cache-enabled",
            "false",
            "http-client.type",
            "urlconnection",
            "s3.path-style-access",
            "true",
            "glue.endpoint",
            aws.moto.endpoint(),
            "s3.endpoint",
            aws.environment.get("AWS_ENDPOINT_URL_S3"))
        .forEach((key, value) -> builder.set("spark.sql.catalog.glue." + key, value));
    spark = builder.start();
    engine = Lake.openEngine("glue", Map.of(), aws.environment);
    db = Lake.database("evolved");
    aws.createDatabase(db.name());
  }

  /** What iceberg-aws-bundle would bring. */
  private static List<Path> awsSdk() throws IOException {
    String version = "-" + software.amazon.awssdk.core.util.VersionInfo.SDK_VERSION + ".jar";
    try (Stream<Path> jars = Files.list(Checkout.root().resolve("cli/target/lib"))) {
      return jars.filter(
              jar ->
                  jar.toString().endsWith(version)
                      || jar.getFileName().toString().matches("(reactive-streams|eventstream)-.*"))
          .toList();
    }
  }

  @AfterAll
  static void stop() {
    engine.close();
    spark.close();
    trino.close();
    aws.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void everyEngineReadsOldAndNewRows(String format) throws Exception {
    TableName name = TableName.parse(db.table(format));
    db.sql(
        "CREATE TABLE "
            + name
            + " (id INT, secret STRING, name STRING, home STRUCT<city:STRING,zip:STRING>) PARTITIONED BY (country STRING) STORED AS "
            + format,
        "INSERT INTO "
            + name
            + " PARTITION (country='de') VALUES (1, 'hidden', 'Ada', named_struct('city', 'Bonn', 'zip', '53111'))");
    aws.copy(name.toString(), name, "s3");
    assertThat(
            engine
                .run(Request.of(name, Action.MIGRATE, Options.DEFAULTS), ProgressListener.NONE)
                .phase())
        .isEqualTo(Phase.CONVERTED);
    trino.awaitReady("glue." + name);
    Evolving table = new Evolving(engine, name.toString(), Options.DEFAULTS, ProgressListener.NONE);

    table.apply(
        "drop secret; add secret=string; rename name=title; add name=string; drop home.zip; add home.zip=string; retype id=long; move country=first");
    spark.sql(
        "INSERT INTO glue."
            + name
            + " VALUES ('at', 5000000000, 'Bob', named_struct('city', 'Wien', 'zip', '1010'), 'told', 'fresh')");
    List<String> rows =
        new ArrayList<>(
            List.of(
                "[\"at\",5000000000,\"Bob\",[\"Wien\",\"1010\"],\"told\",\"fresh\"]",
                "[\"de\",1,\"Ada\",[\"Bonn\",null],null,null]"));
    assertAllRead(name, rows);

    table.apply("spec bucket(4, id), truncate(1, title)");
    spark.sql(
        "INSERT INTO glue."
            + name
            + " VALUES ('fr', 3, 'Cy', named_struct('city', 'Lyon', 'zip', '69'), NULL, NULL)");
    rows.add("[\"fr\",3,\"Cy\",[\"Lyon\",\"69\"],null,null]");
    assertAllRead(name, rows);

    assertThat(table.apply("rewrite").evolution().filesToRewrite()).isEqualTo(2);
    assertAllRead(name, rows);
  }

  /** The second row is the one from Hive, which a filter must find too. */
  private static void assertAllRead(TableName name, List<String> rows) throws Exception {
    // Not on id: pyiceberg 0.11 cannot read the older bounds of any table's widened column.
    String filter = "title = 'Ada' AND country = 'de' AND secret IS NULL";
    List<List<String>> expected = List.of(rows, List.of(rows.get(1)));
    List<String> filters = List.of("true", filter);
    Function<String, String> select = where -> "SELECT * FROM glue." + name + " WHERE " + where;

    assertThat(
            filters.stream()
                .map(select)
                .map(sql -> spark.sql(sql).values().stream().map(Json::text).sorted().toList())
                .toList())
        .as("Spark")
        .isEqualTo(expected);
    assertThat(filters.stream().map(select).map(trino::sql).toList())
        .as("Trino")
        .isEqualTo(expected);
    String metadata = engine.describe(name).orElseThrow().properties().get("metadata_location");
    assertThat(PyIceberg.read(metadata, filters, aws.environment))
        .as("pyiceberg")
        .isEqualTo(expected);
  }
}
