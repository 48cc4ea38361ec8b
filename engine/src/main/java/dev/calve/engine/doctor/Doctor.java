package dev.calve.engine.doctor;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.Units;
import dev.calve.core.UserInput;
import dev.calve.core.job.Mailbox;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.spark.JobRunner;
import dev.calve.engine.spark.RunningWorker;
import dev.calve.engine.spark.Workload;
import dev.calve.engine.spark.runner.JobRunners;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks the catalog, the storage and the runner. It changes no table, and deletes the files that
 * it writes.
 */
public final class Doctor {
  private static final int MAX_TABLES_TRIED = 50;
  private static final Duration SPARK_START_TIMEOUT = Duration.ofMinutes(20);

  private final EngineSettings settings;
  private final Storage storage;
  private @Nullable HiveTable sample;

  private Doctor(EngineSettings settings, Storage storage) {
    this.settings = settings;
    this.storage = storage;
  }

  /**
   * Reports each check as it ends.
   *
   * @param tables the storage is tried on the first of these that has files
   * @param root where calve writes, if not beside the table
   */
  public static void examine(
      EngineSettings settings, TablePattern tables, @Nullable String root, Consumer<Check> report) {
    try (Storage storage = Storages.open(settings.conf(), settings.environment())) {
      Doctor doctor = new Doctor(settings, storage);
      report.accept(
          Check.run(
              "catalog", "Check --catalog and its credentials.", () -> doctor.catalog(tables)));
      HiveTable table = doctor.sample;
      report.accept(
          table == null
              ? Check.skipped("storage", "The catalog gave no Hive table to try it on.")
              : Check.run(
                  "storage",
                  "calve must read the table, and write beside it or under --root.",
                  () -> doctor.storage(table, root)));
      report.accept(Check.run("runner", "See docs/runners.md.", doctor::runner));
    }
  }

  private String catalog(TablePattern tables) {
    try (Catalog catalog =
        Catalogs.open(settings.catalog(), settings.conf(), settings.environment(), storage)) {
      List<String> databases = catalog.databases();
      Iterator<String> matching =
          databases.stream().filter(tables::matchesDatabase).limit(MAX_TABLES_TRIED).iterator();
      while (sample == null && matching.hasNext()) {
        sample =
            catalog.tables(matching.next()).stream()
                .filter(tables::matches)
                .limit(MAX_TABLES_TRIED)
                .map(catalog::find)
                .flatMap(Optional::stream)
                .map(Entry::table)
                .filter(table -> !table.view() && !table.iceberg() && !table.location().isEmpty())
                .findFirst()
                .orElse(null);
      }
      if (sample == null && !tables.equals(TablePattern.ALL)) {
        throw CalveException.notFound("No Hive table matches " + tables);
      }
      return "%s has %s.".formatted(settings.catalog(), Units.count(databases.size(), "database"));
    }
  }

  private String storage(HiveTable table, @Nullable String root) {
    String location = table.location().replaceFirst("/+$", "");
    storage.children(location).stream()
        .filter(file -> !file.folder() && file.size() > 0)
        .findFirst()
        .ifPresent(file -> storage.read(file.location(), 0, 1));
    // The name ends like calve's own folders, because its permissions may cover only those.
    String probe =
        (root == null ? location + "-" : root.replaceFirst("/*$", "/"))
            + "doctor-"
            + UUID.randomUUID()
            + "-calve";
    storage.write(probe + "/probe", new byte[1]);
    storage.read(probe + "/probe", 0, 1);
    storage.delete(probe);
    return "Listed %s, and wrote %s."
        .formatted(table.name(), root == null ? "beside it" : "under " + root);
  }

  private String runner() throws InterruptedException {
    try (JobRunner runner = JobRunners.open(settings, storage)) {
      Mailbox mailbox = new Mailbox(runner.mailboxes() + "/doctor-" + UUID.randomUUID());
      storage.write(mailbox.coordinator(), Json.bytes(Instant.now()));
      try {
        awaitHeartbeat(runner.start(mailbox, Workload.UNKNOWN), mailbox);
      } finally {
        storage.delete(mailbox.folder());
      }
      return "The %s runner started Spark, which answered through its mailbox."
          .formatted(
              settings
                  .conf()
                  .getOrDefault(CalveSettings.RUNNER.key(), CalveSettings.RUNNER.defaultText()));
    }
  }

  private void awaitHeartbeat(RunningWorker worker, Mailbox mailbox) throws InterruptedException {
    Instant deadline = Instant.now().plus(SPARK_START_TIMEOUT);
    try {
      while (storage.stat(mailbox.heartbeat()).isEmpty()) {
        if (!worker.alive()) {
          throw CalveException.failed(worker.failure());
        }
        if (Instant.now().isAfter(deadline)) {
          throw CalveException.failed(
              "Spark did not answer within " + UserInput.format(SPARK_START_TIMEOUT));
        }
        Thread.sleep(250);
      }
    } finally {
      worker.stop();
    }
  }
}
