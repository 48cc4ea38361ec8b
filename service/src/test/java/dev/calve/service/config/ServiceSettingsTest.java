package dev.calve.service.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.settings.CalveSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceSettingsTest {
  private final Properties system = new Properties();
  private final List<String> warnings = new ArrayList<>();

  @Test
  void theServicesSecretsDoNotReachTheEngine() {
    Map<String, String> environment =
        Map.of(
            "CALVE_CONF", "calve.catalog=glue\r\nspark.x=1\ncalve.database.password=secret",
            "CALVE_KAFKA", "broker:9092",
            "CALVE_KAFKA_CLIENT_SASL_JAAS_CONFIG", "jaas",
            "CALVE_TOKENS", "ann:operator:0123456789abcdef",
            "AWS_REGION", "eu-west-1");

    ServiceSettings settings = read(environment);

    assertThat(settings.kafkaClient()).isEqualTo(Map.of("sasl.jaas.config", "jaas"));
    assertThat(settings.get(CalveSettings.DATABASE_PASSWORD)).isEqualTo("secret");
    assertThat(settings.host()).isEqualTo("0.0.0.0");
    assertThat(settings.engine().conf()).isEqualTo(Map.of("spark.x", "1"));
    assertThat(settings.engine().environment()).isEqualTo(Map.of("AWS_REGION", "eu-west-1"));
  }

  @ParameterizedTest
  @CsvSource({
    "calve.host, 0.0.0.0, loopback only",
    "calve.port, 70000, calve.port: '70000' is not a number",
    "calve.sweep-every, 5, calve.sweep-every: '5' is not a duration",
    "calve.lineage.topic, runs, calve.lineage.topic needs --kafka",
    "calve.notify.mail, ann@example.com, calve.notify.mail needs calve.smtp.host",
    "calve.notify.slack, hooks.example.com/x, calve.notify.slack: this is not a URL",
    "calve.smtp.host, mail, calve.smtp.from is required",
    "calve.topics.status, calve.events, must not be a topic that calve writes to"
  })
  void aWrongSettingIsNamed(String key, String value, String message) {
    Map<String, String> environment =
        Map.of("CALVE_CATALOG", "glue", "CALVE_CONF", key + "=" + value);

    assertThatThrownBy(() -> read(environment)).hasMessageContaining(message);
  }

  @Test
  void anUnknownKeyGetsAWarningFromEverySource(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("calve.properties"), "calve.leese=1m");
    system.put("calve.retension", "1d");

    read(
        Map.of(
            "CALVE_CATALOG",
            "glue",
            "CALVE_CONF",
            "calve.jobs.maks=8",
            "CALVE_CONF_FILE",
            file.toString(),
            "CALVE_SWEEP_EVRY",
            "1m"));

    assertThat(warnings)
        .containsExactlyInAnyOrder(
            "There is no setting calve.jobs.maks. Did you mean calve.jobs.max?",
            "There is no setting calve.leese. Did you mean calve.lease?",
            "There is no setting calve.retension. Did you mean calve.retention?",
            "There is no setting CALVE_SWEEP_EVRY. Did you mean CALVE_SWEEP_EVERY?");
  }

  private ServiceSettings read(Map<String, String> environment) {
    return new ServiceSettings(environment, system, warnings::add);
  }
}
