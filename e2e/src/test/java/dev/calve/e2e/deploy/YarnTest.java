package dev.calve.e2e.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.S3a;
import dev.calve.e2e.harness.SameRows;
import dev.calve.sandbox.aws.Minio;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Jvm;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.spark.Rows;
import dev.calve.sandbox.spark.StockSpark;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A conversion in cluster mode on YARN, whose class path has an older Iceberg ahead of the job jar,
 * as EMR's does.
 */
@Tag("external")
@Tag("slow")
class YarnTest {
  private static final String QUICK =
      "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC";

  @Test
  void aTableMovesFromHdfsToS3() throws Exception {
    Path folder = Lake.folder("yarn");
    int port = Ports.free();
    ProcessBuilder program =
        Jvm.program(
            folder,
            Checkout.serverClassPath("hdfs"),
            List.of("-Xmx1g", "--add-opens=java.base/java.lang=ALL-UNNAMED"),
            "dev.calve.sandbox.servers.hdfs.Yarn",
            String.valueOf(port));
    program.environment().put("JAVA_HOME", System.getProperty("java.home"));
    try (Child yarn = Child.start("YARN", program, folder.resolve("yarn.log"));
        Minio minio = new Minio(Lake.folder("minio"), "lake");
        Metastore metastore =
            S3a.connect(Metastore.in(Lake.folder("yarn-metastore")), minio.endpoint()).start();
        StockSpark spark =
            S3a.connect(StockSpark.in(Lake.folder("yarn-spark"), metastore), minio.endpoint())
                .start()) {
      yarn.await("it was ready", () -> yarn.logged().contains("YARN is ready"));
      String hdfs = "hdfs://localhost:" + port;
      spark.sql("CREATE DATABASE old LOCATION '%s/old'".formatted(hdfs));
      for (String format : List.of("parquet", "textfile")) {
        spark.sql(
            "CREATE TABLE old.%s STORED AS %<s PARTITIONED BY (p) AS SELECT id, id %% 3 AS p FROM range(600)"
                .formatted(format));
      }
      Rows before = spark.sql("SELECT * FROM old.parquet");
      Path home = Programs.sparkHome();
      Folders.write(
          folder.resolve("conf/spark-defaults.conf"),
          """
          spark.master yarn
          spark.submit.deployMode cluster
          spark.yarn.jars local:%1$s/jars/*
          spark.ui.enabled false
          spark.driver.memory 1g
          spark.executor.memory 1g
          spark.driver.extraJavaOptions %2$s
          spark.executor.extraJavaOptions %2$s
          spark.driver.extraClassPath %3$s
          spark.executor.extraClassPath %3$s
          """
              .formatted(
                  home,
                  QUICK,
                  Checkout.root()
                      .resolve("e2e/target/listener/iceberg-spark-runtime-3.5_2.12.jar")));

      Calve.Result result =
          Installation.calve()
              .with("CALVE_CATALOG", metastore.uri())
              .with("SPARK_HOME", home.toString())
              .with("SPARK_CONF_DIR", folder + "/conf")
              .with("HADOOP_CONF_DIR", folder + "/conf")
              .run(
                  "migrate",
                  "old.*",
                  "--rewrite-all",
                  "--root",
                  "s3a://lake/new",
                  "--verify",
                  "full",
                  "--json",
                  "--conf=calve.runner=spark-submit",
                  "--conf=calve.runner.folder=" + hdfs + "/calve",
                  "--conf=calve.runner.max-executors=1",
                  "--conf=calve.worker.small-table-files=0",
                  "--conf=s3.endpoint=" + minio.endpoint(),
                  "--conf=client.region=" + Minio.REGION,
                  "--conf=s3.access-key-id=" + Minio.ACCESS_KEY,
                  "--conf=s3.secret-access-key=" + Minio.SECRET_KEY)
              .expect(0);
      assertThat(yarn.logged()).contains("AM registration");
      yarn.close();

      assertThat(result.tables())
          .hasSize(2)
          .allSatisfy(
              status ->
                  SameRows.assertSame(
                      status.table().toString(),
                      spark.sql("SELECT * FROM ice." + status.table()),
                      before));
    }
  }
}
