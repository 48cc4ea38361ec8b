package dev.calve.e2e.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The package on Spark 4.1's own distribution. {@code scripts/test-external --spark4} runs more.
 */
@Tag("external")
@Tag("slow")
class Spark4Test {
  private static Calve.Result run(String... arguments) throws IOException {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(
        List.of(
            "--conf=calve.runner=spark-submit",
            "--conf=calve.runner.folder=" + Lake.folder("runner"),
            "--conf=spark.master=local[2]",
            "--conf=spark.ui.enabled=false",
            "--conf=spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1"));
    return Installation.calve()
        .with("SPARK_HOME", Programs.sparkHome("spark4-submit").toString())
        .with("SPARK_LOCAL_IP", "127.0.0.1")
        .run(all);
  }

  @Test
  void calvePicksItsJarsByTheInstallation() throws IOException {
    Database database = Lake.database("four");
    database.sql("CREATE TABLE ${db}.t STORED AS TEXTFILE AS SELECT 7 AS id");

    assertThat(run("doctor", database.table("t")).expect(0).out()).contains("Spark 4.1");
    run("migrate", database.table("t"), "--allow-rewrite").expect(0);

    assertThat(database.sql("SELECT * FROM ice.${db}.t").lines()).containsExactly("7");
    assertThat(run("spark-defaults").expect(0).out()).contains("calve-extension-4.1.jar");
  }

  @Test
  void theOtherVersionsJarSaysSo() throws IOException {
    assertThat(run("doctor", "--conf=calve.runner.spark-version=3.5").expect(1).out())
        .contains("This is Spark 4.1", "calve-job-4.1.jar");
  }
}
