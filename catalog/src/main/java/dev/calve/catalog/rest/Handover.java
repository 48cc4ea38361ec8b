package dev.calve.catalog.rest;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.settings.TargetSettings;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;

/**
 * Hands an Iceberg table from its old catalog to a REST catalog, and back. No commit spans both, so
 * it always leaves one before it enters the other. In between, the old entry names the metadata
 * file, and {@link #finish} takes the table to the REST catalog.
 */
public final class Handover implements AutoCloseable {
  static final String RECORD = "calve.record";
  static final String CUTOVER = "calve.cutover";

  private final Catalog home;
  private final Map<String, String> conf;
  private final FileIO io;
  private final Map<String, RestCatalog> targets = new ConcurrentHashMap<>();

  Handover(Catalog home, Map<String, String> conf, FileIO io) {
    this.home = home;
    this.conf = conf;
    this.io = io;
  }

  /**
   * Anyone who may alter an entry can name a URL in it, so only the configured one gets
   * credentials.
   */
  public RestCatalog target(String url) {
    return targets.computeIfAbsent(
        url,
        first ->
            new RestCatalog(
                url,
                CalveSettings.TARGET
                    .find(conf)
                    .filter(url::equals)
                    .map(own -> TargetSettings.of(conf))
                    .orElse(Map.of())));
  }

  /** The metadata that a catalog has under a name, if it is this very conversion's. */
  public Optional<TableMetadata> held(String url, TableName name, Map<String, String> conversion) {
    return target(url)
        .load(name)
        .filter(
            table ->
                Stream.of(RECORD, CUTOVER)
                    .allMatch(
                        key -> Objects.equals(table.properties().get(key), conversion.get(key))));
  }

  /** Moves a table, unless it has had a commit since it was read. */
  public void leave(Entry expected, TableMetadata metadata, String url) {
    home.changeParameters(
        expected,
        parameters -> {
          // These change with later commits, which the entry will not see.
          parameters
              .keySet()
              .removeIf(
                  key ->
                      key.startsWith("calve.")
                          && metadata.properties().containsKey(key)
                          && !key.equals(RECORD)
                          && !key.equals(CUTOVER));
          parameters.remove(Pointer.PREVIOUS);
          parameters.putAll(
              Map.of(
                  Pointer.CURRENT,
                  Pointer.NOWHERE,
                  Pointer.TARGET,
                  url,
                  Pointer.IN_TRANSIT,
                  metadata.metadataFileLocation()));
          return parameters;
        });
    finish(expected.table().name());
  }

  /** Registers a table again that its REST catalog has lost. */
  public void resume(TableName name, String metadata) {
    depart(moved(name), metadata);
    finish(name);
  }

  /** If the REST catalog refuses the table, the old one gets it back, and the refusal is thrown. */
  public void finish(TableName name) {
    Entry entry = moved(name);
    Map<String, String> parameters = entry.table().properties();
    String metadata = parameters.get(Pointer.IN_TRANSIT);
    if (metadata == null) {
      return;
    }
    String url = Pointer.target(entry.table()).orElseThrow();
    RestCatalog target = target(url);
    TableName aside = aside(name, metadata);
    if (held(url, name, parameters).isEmpty()
        && !(held(url, aside, parameters).isPresent() && target.rename(aside, name))) {
      try {
        if (!target.register(name, metadata, false)) {
          throw new RestCatalog.Refusal(
              409, "The catalog %s has another table %s.".formatted(url, name));
        }
      } catch (RestCatalog.Refusal refused) {
        if (held(url, name, parameters).isEmpty() && held(url, aside, parameters).isEmpty()) {
          arriveHome(entry, metadata);
          throw refused;
        }
      }
    }
    try {
      home.changeParameters(
          entry,
          settled -> {
            settled.keySet().removeAll(Set.of(Pointer.CURRENT, Pointer.IN_TRANSIT));
            return settled;
          });
    } catch (CommitFailedException overtaken) {
      // Another coordinator has given it back to the old catalog meanwhile.
      if (home.find(name).filter(now -> Pointer.target(now.table()).isEmpty()).isPresent()
          && held(url, name, parameters).isPresent()) {
        target.drop(name);
      }
      throw overtaken;
    }
  }

  /**
   * Gives a table back to its old catalog, unless it has had a commit since it was read, and
   * returns the entry there. The protocol has no guarded drop, so a rename first stops the writers.
   */
  Entry bringBack(Entry expected) {
    TableName name = expected.table().name();
    String metadata = requireNonNull(expected.table().properties().get(Pointer.CURRENT));
    RestCatalog target = target(Pointer.target(expected.table()).orElseThrow());
    TableName aside = aside(name, metadata);
    depart(requireCurrent(expected), metadata);
    Entry leaving = moved(name);
    boolean left;
    try {
      left =
          target.rename(name, aside)
              && target
                  .load(aside)
                  .filter(last -> last.metadataFileLocation().equals(metadata))
                  .isPresent()
              && metadata.equals(moved(name).table().properties().get(Pointer.IN_TRANSIT))
              && target.drop(aside);
    } catch (RestCatalog.Refusal refused) {
      finish(name);
      throw refused;
    }
    if (!left) {
      depart(moved(name), metadata);
      finish(name);
      throw GuardedUpdate.changed(name);
    }
    arriveHome(leaving, metadata);
    return home.find(name)
        .filter(now -> Pointer.at(now.table().properties(), metadata))
        .orElseThrow(() -> GuardedUpdate.changed(name));
  }

  /** The old catalog's own entry of a table that is still in its REST catalog as it was read. */
  Entry requireCurrent(Entry expected) {
    HiveTable table = expected.table();
    Entry entry = moved(table.name());
    if (entry.table().properties().containsKey(Pointer.IN_TRANSIT)
        || held(Pointer.target(table).orElseThrow(), table.name(), entry.table().properties())
            .filter(now -> Pointer.at(table.properties(), now.metadataFileLocation()))
            .isEmpty()) {
      throw GuardedUpdate.changed(table.name());
    }
    return entry;
  }

  /** Takes away the metadata file of a table that someone has created over the old entry. */
  void refence(TableName name) {
    Entry entry = moved(name);
    String stray = entry.table().properties().get(Pointer.CURRENT);
    home.changeParameters(
        entry,
        parameters -> {
          parameters.remove(Pointer.CURRENT);
          Optional.ofNullable(stray).ifPresent(file -> parameters.put(Pointer.PREVIOUS, file));
          Parameters.refence(parameters);
          return parameters;
        });
  }

  private void depart(Entry entry, String metadata) {
    home.changeParameters(
        entry,
        parameters -> {
          parameters.put(Pointer.IN_TRANSIT, metadata);
          return parameters;
        });
  }

  private void arriveHome(Entry entry, String metadata) {
    Map<String, String> own = ownProperties(TableMetadataParser.read(io, metadata));
    home.changeParameters(
        entry,
        parameters -> {
          parameters.putAll(own);
          parameters.keySet().removeAll(Set.of(Pointer.TARGET, Pointer.IN_TRANSIT));
          parameters.put(Pointer.CURRENT, metadata);
          return parameters;
        });
  }

  /** The table properties that calve reads from an entry. A table's writers cannot redirect it. */
  static Map<String, String> ownProperties(TableMetadata metadata) {
    Map<String, String> own = new TreeMap<>(metadata.properties());
    own.keySet()
        .removeIf(
            key ->
                !key.startsWith("calve.")
                    || key.equals(Pointer.TARGET)
                    || key.equals(Pointer.IN_TRANSIT));
    return own;
  }

  private Entry moved(TableName name) {
    return home.find(name)
        .filter(entry -> Pointer.target(entry.table()).isPresent())
        .orElseThrow(() -> GuardedUpdate.changed(name));
  }

  /** Each departure has a name of its own, so that a slow one cannot drop a later one's table. */
  private static TableName aside(TableName name, String metadata) {
    return new TableName(
        name.database(), "%s__calve_%08x".formatted(name.table(), metadata.hashCode()));
  }

  @Override
  public void close() {
    targets.values().forEach(RestCatalog::close);
  }
}
