package dev.calve.catalog.metastore;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import dev.calve.core.settings.CalveSettings;
import dev.calve.storage.HadoopUser;
import dev.calve.storage.StorageSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How to reach the metastore, from {@code hive-site.xml} and {@code --conf}. */
final class MetastoreSettings {
  private static final int DEFAULT_PORT = 9083;

  /** One of the metastore's servers. */
  record Server(String host, int port) {
    @Override
    public String toString() {
      return "thrift://" + host + ":" + port;
    }
  }

  private final StorageSettings all;
  private final Map<String, String> hive = new HashMap<>();
  private final List<Server> servers;
  private final boolean swapsByRename;

  MetastoreSettings(String uri, StorageSettings all) {
    this.all = all;
    for (Map<String, String> source :
        List.of(
            all.siteFiles("HADOOP_CONF_DIR", "hive-site.xml"),
            all.siteFiles("HIVE_CONF_DIR", "hive-site.xml", "metastore-site.xml"),
            all.conf())) {
      source.forEach(
          (key, value) ->
              hive.put(
                  key.replaceFirst("^(spark\\.hadoop\\.|spark\\.)?(hive\\.)?", ""), value.strip()));
    }
    String addresses =
        !uri.equalsIgnoreCase("hive")
            ? uri
            : get("uris")
                .or(() -> get("thrift.uris"))
                .orElseThrow(
                    () ->
                        CalveException.usage(
                            "--catalog hive needs hive.metastore.uris. Set HIVE_CONF_DIR to the folder of hive-site.xml."));
    servers =
        Arrays.stream(addresses.split(",", -1))
            .map(String::strip)
            .map(MetastoreSettings::server)
            .toList();
    if (get("catalog.default").filter(name -> !name.equalsIgnoreCase("hive")).isPresent()) {
      throw CalveException.usage(
          "metastore.catalog.default is set, but calve works only on the metastore's catalog 'hive'.");
    }
    swapsByRename = CalveSettings.SWAP.in(all.conf()) == CalveSettings.Swap.RENAME;
  }

  private static Server server(String address) {
    try {
      // URI has no host for names with an underscore, which Compose and some sites use.
      URI uri = new URI(address.replace('_', '0'));
      if ("thrift".equalsIgnoreCase(uri.getScheme())
          && uri.getHost() != null
          && uri.getUserInfo() == null
          && uri.getPort() <= 0xffff) {
        int start = address.indexOf("//") + 2;
        return new Server(
            address.substring(start, start + uri.getHost().length()),
            uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort());
      }
    } catch (URISyntaxException ignored) {
      // Worded below.
    }
    throw CalveException.usage(
        "'%s' is not a catalog. Write thrift://HOST:PORT, glue, or hive for the one in hive-site.xml."
            .formatted(address));
  }

  /** A setting by what follows {@code hive.metastore.} or {@code metastore.}. */
  Optional<String> get(String key) {
    return Optional.ofNullable(hive.get("metastore." + key)).filter(value -> !value.isEmpty());
  }

  boolean flag(String key) {
    return get(key).map(Boolean::parseBoolean).orElse(false);
  }

  StorageSettings all() {
    return all;
  }

  List<Server> servers() {
    return servers;
  }

  boolean swapsByRename() {
    return swapsByRename;
  }

  /**
   * Whether the site files name Ranger's plug-in, or the listener through which a metastore asks
   * it.
   */
  boolean guardedByRanger() {
    return hive.values().stream()
        .anyMatch(
            value ->
                value.contains("org.apache.ranger.") || value.contains("HiveMetaStoreAuthorizer"));
  }

  String user() {
    return HadoopUser.name(all);
  }

  Duration replyTimeout() {
    try {
      return UserInput.hiveDuration(get("client.socket.timeout").orElse("10m"));
    } catch (CalveException e) {
      throw CalveException.usage("hive.metastore.client.socket.timeout: " + e.getMessage());
    }
  }

  Duration lockTimeout() {
    return CalveSettings.LOCK_TIMEOUT.in(all.conf());
  }

  /** How long the fence follows the swap. Zero makes both one update. */
  Duration fenceDelay() {
    return CalveSettings.FENCE_DELAY.in(all.conf());
  }

  /** Never more than the server hands out in one call. */
  int pageSize() {
    return Stream.of("batch.retrieve.max", "limit.partition.request")
        .flatMap(key -> get(key).stream())
        .filter(text -> text.matches("0*[1-9]\\d{0,8}"))
        .map(Integer::parseInt)
        .reduce(1000, Math::min);
  }
}
