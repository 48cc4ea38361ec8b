package dev.calve.service.config;

import dev.calve.core.CalveException;
import dev.calve.core.policy.Address;
import dev.calve.core.policy.Policy;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.settings.Setting;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.settings.ServiceConf;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The service's settings, checked at the start. {@link CalveSettings} declares each. */
public final class ServiceSettings {
  private final Map<String, String> conf;
  private final List<String> tokens;
  private final EngineSettings engine;
  private final List<Address> addresses = new ArrayList<>();

  /** A wrong value is a usage error. Each unknown key goes to {@code warn}. */
  public ServiceSettings(
      Map<String, String> environment, Properties system, Consumer<String> warn) {
    conf = ServiceConf.read(environment, system, Map.of(), warn);
    if (find(CalveSettings.CATALOG).isEmpty()) {
      throw CalveException.usage(
          "Name the catalog with --catalog or CALVE_CATALOG: thrift://HOST:PORT, or glue.");
    }
    engine = ServiceConf.forEngine(conf, environment, dataDir().resolve("work"));
    tokens = new ArrayList<>(find(CalveSettings.TOKENS).orElse(List.of()));
    find(CalveSettings.TOKENS_FILE).ifPresent(this::readTokens);
    if (anonymous() && !loopback(host())) {
      throw CalveException.usage(
          "Without authentication the service listens on loopback only. To listen on %s, set %s or %s."
              .formatted(host(), CalveSettings.TOKENS, CalveSettings.OIDC_ISSUER));
    }
    if (List.of(get(CalveSettings.STATUS_TOPIC), get(CalveSettings.DEAD_LETTER_TOPIC))
        .contains(get(CalveSettings.EVENTS_TOPIC))) {
      throw CalveException.usage(
          CalveSettings.EVENTS_TOPIC + " must not be a topic that calve writes to.");
    }
    find(CalveSettings.LINEAGE_TOPIC).ifPresent(this::checkLineage);
    readAddresses(CalveSettings.NOTIFY_MAIL, Address.Channel.MAIL);
    if (!addresses.isEmpty() && find(CalveSettings.SMTP_HOST).isEmpty()) {
      throw CalveException.usage(
          "%s needs %s.".formatted(CalveSettings.NOTIFY_MAIL, CalveSettings.SMTP_HOST));
    }
    if (find(CalveSettings.SMTP_HOST).isPresent()) {
      address(CalveSettings.SMTP_FROM, Address.Channel.MAIL, get(CalveSettings.SMTP_FROM));
    }
    readAddresses(CalveSettings.NOTIFY_SLACK, Address.Channel.SLACK);
    readAddresses(CalveSettings.NOTIFY_WEBHOOK, Address.Channel.WEBHOOK);
  }

  private void checkLineage(String topic) {
    if (find(CalveSettings.KAFKA).isEmpty()) {
      throw CalveException.usage(CalveSettings.LINEAGE_TOPIC + " needs --kafka.");
    }
    if (Stream.of(
            CalveSettings.EVENTS_TOPIC, CalveSettings.STATUS_TOPIC, CalveSettings.DEAD_LETTER_TOPIC)
        .map(this::get)
        .anyMatch(topic::equals)) {
      throw CalveException.usage(
          CalveSettings.LINEAGE_TOPIC + " must be none of calve's own topics.");
    }
  }

  private void readAddresses(Setting<List<String>> setting, Address.Channel channel) {
    find(setting).orElse(List.of()).forEach(text -> addresses.add(address(setting, channel, text)));
  }

  private static Address address(Setting<?> setting, Address.Channel channel, String text) {
    try {
      return Address.parse(channel, text);
    } catch (CalveException e) {
      throw CalveException.usage(setting + ": " + e.getMessage());
    }
  }

  /** Who hears about a table: those whom the policy names, and those who hear about all. */
  public List<Address> addresses(Policy policy, TableName table, String owner) {
    return Stream.concat(policy.addressesFor(table, owner).stream(), addresses.stream())
        .distinct()
        .toList();
  }

  private void readTokens(String file) {
    List<String> lines =
        ServiceConf.readText(file)
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .toList();
    if (lines.isEmpty()) {
      throw CalveException.usage(
          "%s: %s holds no token.".formatted(CalveSettings.TOKENS_FILE, file));
    }
    tokens.addAll(lines);
  }

  /** The given value, or else the default. */
  public <T> T get(Setting<T> setting) {
    return setting.in(conf);
  }

  /** For a setting without a default. */
  public <T> Optional<T> find(Setting<T> setting) {
    return setting.find(conf);
  }

  /** The engine's part, which holds none of the service's secrets. */
  public EngineSettings engine() {
    return engine;
  }

  public Path dataDir() {
    return Path.of(get(CalveSettings.DATA_DIR)).toAbsolutePath();
  }

  public Map<String, String> kafkaClient() {
    return ServiceConf.kafkaClient(conf);
  }

  /** Entries of the form {@code name:role:token}. */
  public List<String> tokens() {
    return tokens;
  }

  /** Whether no authentication is configured. */
  public boolean anonymous() {
    return tokens.isEmpty() && find(CalveSettings.OIDC_ISSUER).isEmpty();
  }

  public String host() {
    return find(CalveSettings.HOST).orElse(anonymous() ? "127.0.0.1" : "0.0.0.0");
  }

  /** Whether a host's name or address can only mean this machine. */
  public static boolean loopback(String host) {
    return host.toLowerCase(Locale.ROOT).matches("localhost|127(\\.\\d{1,3}){3}|::1|\\[::1]");
  }
}
