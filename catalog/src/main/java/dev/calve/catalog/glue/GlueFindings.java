package dev.calve.catalog.glue;

import dev.calve.catalog.api.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.glue.model.CatalogPropertiesOutput;
import software.amazon.awssdk.services.glue.model.Crawler;
import software.amazon.awssdk.services.glue.model.Database;
import software.amazon.awssdk.services.glue.model.GetCrawlersResponse;
import software.amazon.awssdk.services.glue.model.GetDatabaseResponse;
import software.amazon.awssdk.services.glue.model.IcebergOptimizationPropertiesOutput;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.UpdateBehavior;

/** The findings that come from Glue, its crawlers and Lake Formation. */
final class GlueFindings {
  private static final Logger LOG = LoggerFactory.getLogger(GlueFindings.class);
  private static final Duration KEPT = Duration.ofMinutes(1);

  /** An answer that is shared by the many tables of one assessment. */
  private record Recent<T>(Optional<T> value, Instant at) {
    static <T> Recent<T> of(@Nullable Recent<T> old, Supplier<Optional<T>> ask) {
      if (old != null && old.at.plus(KEPT).isAfter(Instant.now())) {
        return old;
      }
      return new Recent<>(ask.get(), Instant.now());
    }
  }

  private final Glue glue;
  private final Map<String, Recent<Database>> databases = new ConcurrentHashMap<>();
  private @Nullable Recent<List<Crawler>> crawlers;
  private @Nullable Recent<IcebergOptimizationPropertiesOutput> optimizers;

  GlueFindings(Glue glue) {
    this.glue = glue;
  }

  List<Finding> of(Entry entry) {
    GlueDefinitions.Recorded recorded = GlueDefinitions.Recorded.of(entry);
    Table table = recorded.glueTable();
    Optional<Finding> elsewhere = elsewhere(table, database(entry.table().name().database()));
    if (elsewhere.isPresent()) {
      return List.of(elsewhere.get());
    }
    List<Finding> findings = new ArrayList<>(crawling(entry.table()));
    optimizers(table).flatMap(GlueFindings::optimizing).ifPresent(findings::add);
    if (!entry.table().name().toString().matches("[a-z0-9_]+[.][a-z0-9_]+")) {
      findings.add(
          Finding.warning(
              Code.GLUE_NAME,
              "Iceberg's Glue catalog finds only names of letters, digits and underscores, unless it is told otherwise.",
              "Set glue.skip-name-validation=true in each Spark and Flink catalog, as calve spark-defaults does."));
    }
    if ("GOVERNED".equalsIgnoreCase(table.tableType())) {
      findings.add(
          Finding.blocker(
              Code.GOVERNED_TABLE,
              "This is a Lake Formation governed table, whose files only Lake Formation can list.",
              "Copy it into a new table with CREATE TABLE AS SELECT."));
    }
    if (Boolean.TRUE.equals(table.isRegisteredWithLakeFormation())) {
      findings.add(
          Finding.blocker(
              Code.ACCESS_GRANTS,
              "Lake Formation governs this table's location. The converted table has a new location, while its files stay in the old one, and Lake Formation gives engines access to a table's location only.",
              "Give readers access to both folders, grant calve ALTER and DATA_LOCATION_ACCESS, try a snapshot first, and then accept ACCESS_GRANTS."));
    }
    if (!recorded.indexes().isEmpty()) {
      findings.add(
          Finding.info(
              Code.PARTITION_INDEXES,
              "The cut-over deletes the partition indexes (%s), since Glue would refuse Iceberg's commits with them."
                  .formatted(
                      recorded.indexes().stream()
                          .map(PartitionIndexes.Index::name)
                          .collect(Collectors.joining(", "))),
              "Nothing. A rollback creates them again."));
    }
    return findings;
  }

  private static Optional<Finding> elsewhere(Table table, Optional<Database> database) {
    String target = null;
    if (table.targetTable() != null) {
      target =
          "%s.%s in catalog %s"
              .formatted(
                  table.targetTable().databaseName(),
                  table.targetTable().name(),
                  table.targetTable().catalogId());
    } else if (database.map(Database::targetDatabase).isPresent()) {
      var link = database.orElseThrow().targetDatabase();
      target = "%s.%s in catalog %s".formatted(link.databaseName(), table.name(), link.catalogId());
    }
    if (target != null) {
      return Optional.of(
          Finding.blocker(
              Code.RESOURCE_LINK,
              "This is a resource link to %s.".formatted(target),
              "Convert the table itself, with --conf glue.id set to its catalog. The link follows."));
    }
    if (table.federatedTable() != null || database.map(Database::federatedDatabase).isPresent()) {
      return Optional.of(
          Finding.blocker(
              Code.FEDERATED_TABLE,
              "This is a federated table: Glue only shows an entry of another catalog.",
              "Convert it in the catalog that owns it."));
    }
    return Optional.empty();
  }

  private Optional<Database> database(String name) {
    Supplier<Optional<Database>> ask =
        () ->
            glue.find(
                    "GetDatabase",
                    name,
                    client -> client.getDatabase(r -> r.catalogId(glue.id()).name(name)))
                .map(GetDatabaseResponse::database);
    return databases.compute(name, (key, old) -> Recent.of(old, ask)).value;
  }

  /** What the catalog applies to each new Iceberg table. Empty if Glue does not tell. */
  private synchronized Optional<IcebergOptimizationPropertiesOutput> optimizers(Table table) {
    optimizers =
        Recent.of(
            optimizers,
            () -> {
              try {
                return Optional.ofNullable(table.catalogId())
                    .map(
                        id ->
                            glue.once(
                                "GetCatalog",
                                id,
                                client -> client.getCatalog(r -> r.catalogId(id))))
                    .map(found -> found.catalog().catalogProperties())
                    .map(CatalogPropertiesOutput::icebergOptimizationProperties);
              } catch (CalveException e) {
                // Older roles lack the permission, and older stand-ins the call.
                LOG.debug("The catalog's optimizers are unknown", e);
                return Optional.empty();
              }
            });
    return optimizers.value;
  }

  private static Optional<Finding> optimizing(IcebergOptimizationPropertiesOutput catalog) {
    if (enabled(catalog.retention())) {
      return Optional.of(
          Finding.blocker(
              Code.TABLE_OPTIMIZER,
              "The catalog turns on Glue's snapshot retention for each Iceberg table. It deletes data files, and AWS does not say that it obeys gc.enabled=false.",
              "Turn it off for the catalog until the table is finalized. Or accept TABLE_OPTIMIZER, and turn it off for the table right after the cut-over."));
    }
    return enabled(catalog.compaction()) || enabled(catalog.orphanFileDeletion())
        ? Optional.of(
            Finding.warning(
                Code.TABLE_OPTIMIZER,
                "The catalog turns on Glue's compaction or orphan file deletion for each Iceberg table. A rollback must then write the compacted rows anew.",
                "Turn them off for the table until it is finalized."))
        : Optional.empty();
  }

  private static boolean enabled(Map<String, String> optimizer) {
    return !optimizer.isEmpty() && !"false".equalsIgnoreCase(optimizer.get("enabled"));
  }

  /** Empty if calve may not list them. */
  private synchronized Optional<List<Crawler>> crawlers() {
    crawlers =
        Recent.of(
            crawlers,
            () -> {
              List<Crawler> all = new ArrayList<>();
              try {
                Glue.pages(
                    token ->
                        glue.repeatable(
                            "GetCrawlers",
                            "the catalog",
                            client -> client.getCrawlers(r -> r.nextToken(token))),
                    GetCrawlersResponse::nextToken,
                    page -> all.addAll(page.crawlers()));
                return Optional.of(all);
              } catch (CalveException e) {
                if (Glue.denied(e)) {
                  return Optional.empty();
                }
                throw e;
              }
            });
    return crawlers.value;
  }

  private List<Finding> crawling(HiveTable table) {
    Optional<List<Crawler>> known = crawlers();
    List<String> names = new ArrayList<>();
    known.orElse(List.of()).stream()
        .filter(crawler -> overwrites(crawler, table))
        .forEach(crawler -> names.add(crawler.name()));
    String last = table.properties().get("UPDATED_BY_CRAWLER");
    // Another account's crawlers cannot be listed.
    boolean hidden =
        known.isEmpty()
            || (glue.id() != null
                && known.get().stream().noneMatch(crawler -> crawler.name().equals(last)));
    if (last != null && hidden) {
      names.add(last);
    }
    return names.stream()
        .map(
            name ->
                Finding.blocker(
                    Code.CRAWLER,
                    "Crawler '%s' updates this table, and would turn the converted entry back into a Hive one."
                        .formatted(name),
                    "Exclude the table's folder and calve's from the crawler, or set its update behaviour to LOG; or accept CRAWLER."))
        .toList();
  }

  private static boolean overwrites(Crawler crawler, HiveTable table) {
    if (crawler.targets() == null
        || (crawler.schemaChangePolicy() != null
            && crawler.schemaChangePolicy().updateBehavior() == UpdateBehavior.LOG)) {
      return false;
    }
    TableName name = table.name();
    boolean named =
        crawler.targets().catalogTargets().stream()
            .anyMatch(
                target ->
                    name.database().equalsIgnoreCase(target.databaseName())
                        && target.tables().stream().anyMatch(name.table()::equalsIgnoreCase));
    return named
        || (name.database().equalsIgnoreCase(crawler.databaseName())
            && crawler.targets().s3Targets().stream()
                .anyMatch(target -> covers(target.path(), target.exclusions(), table.location())));
  }

  /** Of the exclusions, only one that names the whole folder is understood. */
  private static boolean covers(@Nullable String path, List<String> exclusions, String location) {
    String crawled = folder(Objects.toString(path, ""));
    String folder = folder(location);
    return folder.startsWith(crawled)
        && !exclusions.contains(folder.substring(crawled.length()) + "**");
  }

  private static String folder(String location) {
    return location.replaceFirst("^s3[an]?://", "").replaceFirst("/*$", "/");
  }
}
