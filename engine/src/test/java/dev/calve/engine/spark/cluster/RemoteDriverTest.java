package dev.calve.engine.spark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemoteDriverTest {
  private static final Path SETTINGS = Path.of("spark.conf");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      spark://m:7077 | Driver successfully submitted as driver-20260314093000-0007 | Client kill spark://m:7077 driver-20260314093000-0007
      yarn | Submitted application application_1773480600000_0042 | ApplicationCLI application -kill application_1773480600000_0042
      k8s://https://api | with application ID spark-1f and submission ID jobs:calve-1-driver to finish | --master k8s://https://api --kill jobs:calve-1-driver
      """)
  void eachMasterNamesItsDriverInItsOwnWay(String master, String log, String command) {
    assertThat(String.join(" ", RemoteDriver.kill(master, log, SETTINGS).orElseThrow()))
        .endsWith(command);
    assertThat(RemoteDriver.kill(master, "Using Spark's default log4j profile", SETTINGS))
        .isEmpty();
  }
}
