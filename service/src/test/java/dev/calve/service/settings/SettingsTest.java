package dev.calve.service.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @Test
  void theServicesSecretsDoNotReachTheEngine() {
    Map<String, String> environment =
        Map.of(
            "CALVE_CONF", "calve.catalog=glue\r\nspark.x=1\ncalve.database.password=secret",
            "CALVE_KAFKA", "broker:9092",
            "CALVE_KAFKA_CLIENT_SASL_JAAS_CONFIG", "jaas",
            "CALVE_TOKENS", "ann:operator:0123456789abcdef",
            "AWS_REGION", "eu-west-1");

    Settings settings = Settings.read(Source.of(environment, new Properties()));

    assertThat(settings.kafka().client()).isEqualTo(Map.of("sasl.jaas.config", "jaas"));
    assertThat(settings.store().password()).isEqualTo("secret");
    assertThat(settings.http().host()).isEqualTo("0.0.0.0");
    assertThat(settings.engine().conf()).isEqualTo(Map.of("spark.x", "1"));
    assertThat(settings.engine().environment()).isEqualTo(Map.of("AWS_REGION", "eu-west-1"));
  }

  @ParameterizedTest
  @CsvSource({
    "calve.host, 0.0.0.0, loopback only",
    "calve.port, 70000, calve.port: '70000' is not a number",
    "calve.sweep-every, 5, calve.sweep-every: '5' is not a duration",
    "calve.topics.status, calve.events, must not be a topic that calve writes to"
  })
  void aWrongSettingIsNamed(String key, String value, String message) {
    Source source = new Source(Map.of("calve.catalog", "glue", key, value), Map.of());

    assertThatThrownBy(() -> Settings.read(source)).hasMessageContaining(message);
  }
}
