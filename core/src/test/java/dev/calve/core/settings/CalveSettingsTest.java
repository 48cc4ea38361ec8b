package dev.calve.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalveSettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      calve.jobs.max                      | ' 008 '            | 8
      calve.jobs.max                      | ''                 | 4
      calve.port                          | 0                  | 0
      calve.retention                     | 2 Days             | PT48H
      calve.lease                         | 1m30s              | PT1M30S
      calve.events.poll                   | TRUE               | true
      calve.events.poll                   | False              | false
      calve.log-format                    | Json               | JSON
      calve.allowed-roots                 | 's3://a, ,s3://b,' | [s3://a, s3://b]
      calve.runner                        | ' EMR-Serverless'  | EMR_SERVERLESS
      calve.runner.folder                 | /mnt/jobs//        | file:/mnt/jobs
      calve.runner.timeout                | 0                  | PT0S
      calve.runner.max-executors          | 0999999999         | 999999999
      calve.readers                       | Trino              | [TRINO]
      calve.metastore.swap                | RENAME             | RENAME
      calve.metastore.lock-timeout        | 90                 | PT1M30S
      calve.metastore.lock-timeout        | 100000000ms        | PT27H46M40S
      calve.metastore.lock-timeout        | 5 Minutes          | PT5M
      calve.metastore.lock-timeout        | 1d                 | PT24H
      calve.metastore.fence-delay         | 500msec            | PT0.5S
      calve.metastore.fence-delay         | 500 millis         | PT0.5S
      calve.metastore.fence-delay         | 1m30s              | PT1M30S
      calve.cutover.staging-wait-seconds  | 0                  | PT0S
      calve.cutover.staging-quiet-seconds | 999999999999       | PT277777777H46M39S
      calve.worker.idle-seconds           | +60                | PT1M
      calve.worker.idle-seconds           | -1                 | PT-1S
      calve.import.batch-partitions       | 0                  | 0
      calve.rewrite.batch-bytes           | 999999999999999999 | 999999999999999999
      """)
  void readsEachSpelling(String key, String text, String value) {
    Setting<?> setting =
        CalveSettings.all().stream().filter(s -> s.key().equals(key)).findFirst().orElseThrow();

    assertThat(CalveSettings.check(Map.of(key, text))).isEmpty();
    assertThat(setting.in(Map.of(key, text))).hasToString(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      calve.jobs.max                     | 257   | a number from 1 to 256
      calve.jobs.max                     | four  | a number from 1 to 256
      calve.sweep-every                  | 5     | a duration above 0, such as 30s or 10m
      calve.lease                        | 0s    | a duration above 0, such as 30s or 10m
      calve.events.poll                  | maybe | true or false
      calve.runner                       | yarn  | local or spark-submit or kubernetes or emr-serverless
      calve.runner.folder                | jobs  | a URI or an absolute path
      calve.readers                      | hive  | a list of trino, athena, snowflake
      calve.metastore.fence-delay        | soon  | a duration or seconds, such as 5m or 90
      calve.cutover.staging-wait-seconds | -1    | a number of seconds from 0
      calve.worker.idle-seconds          | 10m   | a number of seconds
      calve.rewrite.batch-files          | 0     | a whole number from 1
      """)
  void aWrongValueIsNamedWithWhatIsExpected(String key, String text, String expected) {
    assertThatThrownBy(() -> CalveSettings.check(Map.of(key, text)))
        .isInstanceOfSatisfying(
            CalveException.class, e -> assertThat(e.kind()).isEqualTo(CalveException.Kind.USAGE))
        .hasMessage("%s: '%s' is not %s.", key, text, expected);
  }

  @ParameterizedTest
  @CsvSource({
    "calve.jobs.maks, calve.jobs.max",
    "Calve.Jobs.Max, calve.jobs.max",
    "calve.sweep_every, calve.sweep-every",
    "calve.database.pasword, calve.database.password",
    "calve.runner.max-executor, calve.runner.max-executors",
    "calve.kafka.grop, calve.kafka.group",
    "calve.kafka.config, calve.kafka-config",
    "calve.kerberos.keytabs, calve.kerberos.keytab",
    "calve.kafka.clinet.sasl.mechanism, calve.kafka.client.sasl.mechanism",
    "calve.kafka.security.protocol, calve.kafka.client.security.protocol"
  })
  void anUnknownKeyGetsAWarningWithTheNearestAndWithoutItsValue(String key, String nearest) {
    assertThat(CalveSettings.check(Map.of(key, "hunter2")))
        .containsExactly("There is no setting %s. Did you mean %s?".formatted(key, nearest));
  }

  @Test
  void keysOfKafkaAndOfOtherProgramsPass() {
    assertThat(CalveSettings.check(Map.of("calve.kafka.client.a.b", "", "spark.calve.x", "1")))
        .isEmpty();
  }

  @Test
  void aClusterRunnerRefusesAnUnknownKeyOfItsOwn() {
    Map<String, String> conf =
        Map.of("calve.runner", "kubernetes", "calve.runner.max-executor", "3");

    assertThatThrownBy(() -> CalveSettings.check(conf))
        .hasMessageContaining("Did you mean calve.runner.max-executors?");
  }

  @Test
  void noValueOfASecretIsQuotedOrReachesTheEngine() {
    assertThat(CalveSettings.all())
        .filteredOn(setting -> setting.key().matches(".*(password|secret|tokens|url)"))
        .hasSizeGreaterThanOrEqualTo(4)
        .allSatisfy(
            secret -> {
              assertThat(secret.type()).isIn(SettingType.TEXT, SettingType.LIST);
              assertThat(CalveSettings.forEngine(secret.key())).isFalse();
            });
  }

  @Test
  void everyDefaultIsOfItsSettingsType() {
    assertThat(CalveSettings.all())
        .filteredOn(setting -> setting.defaultText() != null)
        .allSatisfy(setting -> assertThat(setting.in(Map.of())).isNotNull());
  }
}
