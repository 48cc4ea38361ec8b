package dev.calve.engine.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.engine.api.EngineSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceConfTest {
  @TempDir Path folder;

  private final List<String> warnings = new ArrayList<>();
  private final Properties system = new Properties();

  private Map<String, String> read(Map<String, String> environment) {
    return ServiceConf.read(environment, system, Map.of(), warnings::add);
  }

  private String file(String text) throws IOException {
    return Files.writeString(folder.resolve("settings"), "\uFEFF" + text.replace("\n", "\r\n"))
        .toString();
  }

  @Test
  void eachSourceOverridesThoseAfterIt() throws IOException {
    system.putAll(Map.of("calve.lease", "2s", "calve.port", "2", "user.name", "ann"));
    Map<String, String> environment =
        Map.of(
            "CALVE_CONF", "calve.port=1\ncalve.host=one",
            "CALVE_CONF_FILE", file("calve.jobs.max=3\ncalve.lease=3s\n"),
            "CALVE_JOBS_MAX", "4",
            "CALVE_SWEEP_EVERY", "4m");

    assertThat(ServiceConf.read(environment, system, Map.of("calve.host", "zero"), warnings::add))
        .isEqualTo(
            Map.of(
                "calve.host", "zero",
                "calve.port", "1",
                "calve.lease", "2s",
                "calve.jobs.max", "3",
                "calve.sweep-every", "4m"));
    assertThat(warnings).isEmpty();
  }

  @Test
  void warnsOfUnknownKeysAndVariables() {
    read(Map.of("CALVE_CONF", "calve.leese=1s", "CALVE_JOBS_MAKS", "8", "CALVE_TOKEN", "t"));

    assertThat(warnings)
        .containsExactly(
            "There is no setting CALVE_JOBS_MAKS. Did you mean CALVE_JOBS_MAX?",
            "There is no setting calve.leese. Did you mean calve.lease?");
  }

  @Test
  void checksTheEnginesSettingsToo() {
    assertThatThrownBy(() -> read(Map.of("CALVE_CONF", "calve.worker.idle-seconds=soon")))
        .hasMessageContaining("calve.worker.idle-seconds: 'soon'");
  }

  @Test
  void kafkaGetsItsSettingsAndTheEngineNoSecretEvenUnderAMisspeltKey() throws IOException {
    Map<String, String> environment =
        Map.of(
            "CALVE_CONF", "spark.x=1\ncalve.readers=trino\ncalve.database.pasword=secret",
            "CALVE_CATALOG", "glue",
            "CALVE_KAFKA_CONFIG", file("acks=all\nsasl.jaas.config=old\n"),
            "CALVE_KAFKA_CLIENT_SASL_JAAS_CONFIG", "jaas",
            "CALVE_TOKENS", "ann:operator:0123456789abcdef",
            "AWS_REGION", "eu-west-1");
    Map<String, String> conf = read(environment);

    assertThat(ServiceConf.kafkaClient(conf))
        .isEqualTo(Map.of("acks", "all", "sasl.jaas.config", "jaas"));
    assertThat(ServiceConf.forEngine(conf, environment, folder))
        .isEqualTo(
            new EngineSettings(
                "default",
                "glue",
                Map.of("spark.x", "1", "calve.readers", "trino"),
                Map.of("AWS_REGION", "eu-west-1"),
                folder));
  }
}
