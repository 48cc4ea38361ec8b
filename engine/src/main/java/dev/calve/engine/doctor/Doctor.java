package dev.calve.engine.doctor;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.catalog.rest.FollowingCatalog;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.Units;
import dev.calve.core.UserInput;
import dev.calve.core.job.DoctorJob;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.Mailbox;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.insight.Notifications;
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
 * Checks the catalogs, the storage, the runner, and what a job uses. It changes no table, and
 * deletes the files that it writes.
 */
public final class Doctor {
  private static final int MAX_TABLES_TRIED = 50;
  private static final Duration SPARK_START_TIMEOUT = Duration.ofMinutes(20);

  private final EngineSettings settings;
  private final Storage storage;
  private @Nullable HiveTable sample;
  private @Nullable Check job;

  private Doctor(EngineSettings settings, Storage storage) {
    this.settings = settings;
    this.storage = storage;
  }

  /**
   * Reports each check as it ends.
   *
   * @param tables the storage is tried on the first of these that has files
   * @param root where calve writes, if not beside the table
   * @param polls whether the service reads the metastore's notification log
   */
  public static void examine(
      EngineSettings settings,
      TablePattern tables,
      @Nullable String root,
      boolean polls,
      Consumer<Check> report) {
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
      if (polls || !settings.catalog().strip().equalsIgnoreCase("glue")) {
        Check log = Check.run("events", "Only calve.events.poll needs it.", doctor::notifications);
        report.accept(
            polls || log.outcome() == Check.Outcome.OK
                ? log
                : Check.skipped(log.name(), log.message()));
      }
      CalveSettings.TARGET
          .find(settings.conf())
          .ifPresent(
              url ->
                  report.accept(
                      Check.run("target", "See docs/destinations.md.", () -> doctor.target(url))));
      report.accept(Check.run("runner", "See docs/runners.md.", () -> doctor.runner(root)));
      Check job = doctor.job;
      report.accept(job == null ? Check.skipped("job", "It needs the runner.") : job);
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
    String probe = probe(table, root);
    storage.write(probe + "/probe", new byte[1]);
    storage.read(probe + "/probe", 0, 1);
    storage.delete(probe);
    return "Listed %s, and wrote %s."
        .formatted(table.name(), root == null ? "beside it" : "under " + root);
  }

  /** The name ends like calve's own folders, because its permissions may cover only those. */
  private static String probe(HiveTable table, @Nullable String root) {
    return (root == null
            ? table.location().replaceFirst("/+$", "") + "-"
            : root.replaceFirst("/*$", "/"))
        + "doctor-"
        + UUID.randomUUID()
        + "-calve";
  }

  private String notifications() {
    try (Notifications log = new Notifications(settings)) {
      long latest = log.latest();
      if (latest == 0) {
        return "The notification log is empty. Check that the metastore has DbNotificationListener.";
      }
      log.after(latest - 1);
      return "Read the notification log, which is at event %d.".formatted(latest);
    }
  }

  private String target(String url) {
    try (FollowingCatalog catalog =
        new FollowingCatalog(
            Catalogs.open(settings.catalog(), settings.conf(), settings.environment(), storage),
            settings.conf(),
            storage.io())) {
      List<String> missing = catalog.handover().target(url).missingCalls();
      if (!missing.isEmpty()) {
        throw CalveException.failed(
            "%s does not offer %s.".formatted(url, String.join(" or ", missing)));
      }
      return url + " answers, and offers register.";
    }
  }

  private String runner(@Nullable String root) throws InterruptedException {
    try (JobRunner runner = JobRunners.open(settings, storage)) {
      Mailbox mailbox = new Mailbox(runner.mailboxes() + "/doctor-" + UUID.randomUUID());
      storage.write(mailbox.coordinator(), Json.bytes(Instant.now()));
      try {
        RunningWorker worker = runner.start(mailbox, Workload.UNKNOWN);
        try {
          await(worker, mailbox, mailbox.heartbeat());
          job =
              Check.run(
                  "job",
                  "The cluster's executors need the storage's jars and credentials: see docs/runners.md.",
                  () -> job(worker, mailbox, root));
        } finally {
          worker.stop();
        }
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

  private String job(RunningWorker worker, Mailbox mailbox, @Nullable String root)
      throws InterruptedException {
    String folder = sample == null ? mailbox.folder() + "/probe" : probe(sample, root);
    try {
      storage.write(
          mailbox.request("doctor"),
          Json.bytes(
              Envelope.of(new DoctorJob(sample == null ? null : sample.location(), folder))));
      Envelope answer = Json.read(await(worker, mailbox, mailbox.result("doctor")), Envelope.class);
      if (answer.error() != null) {
        throw CalveException.failed(answer.error());
      }
      DoctorJob.Result found = answer.open(DoctorJob.Result.class);
      return "An executor of Spark %s wrote and read a file with Iceberg %s%s."
          .formatted(
              found.spark(),
              found.iceberg(),
              found.fileSystem() == null ? "" : ", and read the table with " + found.fileSystem());
    } finally {
      storage.delete(folder);
    }
  }

  /** The content of a file that the worker is to write. */
  private byte[] await(RunningWorker worker, Mailbox mailbox, String file)
      throws InterruptedException {
    Instant deadline = Instant.now().plus(SPARK_START_TIMEOUT);
    Optional<byte[]> content = storage.read(file);
    while (content.isEmpty()) {
      if (!worker.alive()) {
        throw CalveException.failed(worker.failure());
      }
      if (Instant.now().isAfter(deadline)) {
        throw CalveException.failed(
            "Spark did not answer within " + UserInput.format(SPARK_START_TIMEOUT));
      }
      // A worker that hears nothing for five minutes exits.
      storage.write(mailbox.coordinator(), Json.bytes(Instant.now()));
      Thread.sleep(250);
      content = storage.read(file);
    }
    return content.get();
  }
}
