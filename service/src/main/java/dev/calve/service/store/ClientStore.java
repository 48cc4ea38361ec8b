package dev.calve.service.store;

import dev.calve.core.settings.CalveSettings;
import dev.calve.core.status.Client;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs use which tables. Events may come twice, out of order and to any replica.
 *
 * @param enabled whether the service follows a lineage topic
 * @param readyJobs globs of {@code namespace/job} for which the operator vouches
 */
public record ClientStore(
    Database database,
    SharedValues values,
    Clock clock,
    boolean enabled,
    Duration forgetAfter,
    List<String> readyJobs) {
  private static final int MAX_CLIENTS = 500;
  private static final String CAUGHT_UP = "lineage";
  private static final Duration CURRENT_FOR = Duration.ofMinutes(1);

  private static final Comparator<Client> LEAST_READY_FIRST =
      Comparator.comparing(
          client ->
              List.of(Client.Ready.NO, Client.Ready.UNKNOWN, Client.Ready.YES)
                  .indexOf(client.ready()));

  /** A use, with what is known of its job. */
  public record Row(
      String dataset,
      String namespace,
      String job,
      Client.Direction role,
      String run,
      boolean iceberg,
      Instant lastSeen,
      Client.@Nullable Ready ready,
      @Nullable String reason) {}

  /** Stores what events say, and returns the known tables whose clients have changed. */
  public Set<TableName> add(Collection<JobRun> events) {
    Set<String> datasets = new HashSet<>();
    for (JobRun event : events) {
      for (JobRun.Use use : event.uses()) {
        if (save(event, use)) {
          datasets.add(use.dataset());
        }
      }
      if (event.verdict() != null && save(event, event.verdict())) {
        datasets.addAll(
            database.list(
                String.class, "SELECT dataset FROM lineage_use WHERE job_id = ?", event.jobId()));
      }
    }
    String tables =
        "SELECT name FROM table_state WHERE name = ? UNION SELECT name FROM table_folder WHERE dataset = ?";
    return datasets.stream()
        .flatMap(dataset -> database.list(String.class, tables, dataset, dataset).stream())
        .map(TableName::parse)
        .collect(Collectors.toSet());
  }

  /** Says whether the use is new, or of a later run. */
  private boolean save(JobRun event, JobRun.Use use) {
    String id = Digests.of(use.dataset(), event.jobId(), use.role());
    Instant now = clock.instant();
    return database.update(
                "UPDATE lineage_use SET iceberg = iceberg OR ?, heard_at = ?,"
                    + " last_seen = GREATEST(last_seen, CAST(? AS BIGINT)) WHERE id = ? AND run = ?",
                use.iceberg(),
                now,
                event.at(),
                id,
                event.run())
            == 0
        && (database.update(
                    "UPDATE lineage_use SET iceberg = ?, heard_at = ?, last_seen = ?, run = ? WHERE id = ? AND last_seen <= ?",
                    use.iceberg(),
                    now,
                    event.at(),
                    event.run(),
                    id,
                    event.at())
                == 1
            || database.update(
                    "INSERT INTO lineage_use VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                    id,
                    use.dataset(),
                    event.jobId(),
                    event.namespace(),
                    event.job(),
                    use.role(),
                    event.run(),
                    use.iceberg(),
                    event.at(),
                    now)
                == 1);
  }

  /** Says whether the verdict differs from the last. */
  private boolean save(JobRun event, JobRun.Verdict verdict) {
    Optional<Client.Ready> before =
        database.find(
            Client.Ready.class, "SELECT ready FROM lineage_job WHERE job_id = ?", event.jobId());
    Object[] row = {verdict.ready(), verdict.reason(), event.at(), clock.instant(), event.jobId()};
    if (before.isEmpty()) {
      database.update(
          "INSERT INTO lineage_job (ready, reason, last_seen, heard_at, job_id) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
          row);
    }
    database.update(
        "UPDATE lineage_job SET ready = ?, reason = ?, last_seen = ?, heard_at = ? WHERE job_id = ? AND last_seen <= "
            + event.at().toEpochMilli(),
        row);
    return !before.equals(Optional.of(verdict.ready()));
  }

  /** Remembers where a Hive table's files lie. That outlasts its cut-over, as they do. */
  public void saveFolder(HiveTable entry) {
    if (!enabled || entry.iceberg() || entry.location().isEmpty()) {
      return;
    }
    String folder = JobRun.folder(entry.location());
    if (!folderOf(entry.name()).equals(folder)) {
      database.update("DELETE FROM table_folder WHERE name = ?", entry.name());
      database.update("INSERT INTO table_folder VALUES (?, ?)", entry.name(), folder);
    }
  }

  private String folderOf(TableName table) {
    return database
        .find(String.class, "SELECT dataset FROM table_folder WHERE name = ?", table)
        .orElse("");
  }

  /** A table's clients, the least ready first. Null if no lineage is followed. */
  public @Nullable List<Client> of(TableName table) {
    if (!enabled) {
      return null;
    }
    String sql =
        """
        SELECT u.dataset, u.namespace, u.job, u.role, u.run, u.iceberg, u.last_seen, j.ready, j.reason
        FROM lineage_use u LEFT JOIN lineage_job j ON j.job_id = u.job_id
        WHERE u.dataset IN (?, ?) AND u.heard_at > ?
        """;
    return database
        .list(Row.class, sql, table, folderOf(table), clock.instant().minus(forgetAfter))
        .stream()
        .collect(Collectors.groupingBy(row -> List.of(row.namespace(), row.job(), row.role())))
        .values()
        .stream()
        .map(ways -> inLatestRun(table, ways))
        .sorted(
            LEAST_READY_FIRST
                .thenComparing(Client::namespace)
                .thenComparing(Client::job)
                .thenComparing(Client::role))
        .limit(MAX_CLIENTS)
        .toList();
  }

  /** A job may go by name and by path. The worse way counts, unless it has been given up. */
  private Client inLatestRun(TableName table, List<Row> ways) {
    Row latest = Collections.max(ways, Comparator.comparing(Row::lastSeen));
    return ways.stream()
        .filter(way -> way.run().equals(latest.run()))
        .map(way -> client(way, verdict(table, way), latest.lastSeen()))
        .min(LEAST_READY_FIRST)
        .orElseThrow();
  }

  private static Client client(Row use, JobRun.Verdict verdict, Instant lastSeen) {
    return new Client(
        use.namespace(), use.job(), use.role(), lastSeen, verdict.ready(), verdict.reason());
  }

  private JobRun.Verdict verdict(TableName table, Row use) {
    String name = (use.namespace() + "/" + use.job()).toLowerCase(Locale.ROOT);
    if (readyJobs.stream()
        .anyMatch(glob -> TablePattern.globMatches(glob.toLowerCase(Locale.ROOT), name))) {
      return new JobRun.Verdict(
          Client.Ready.YES, "It is listed in %s.".formatted(CalveSettings.LINEAGE_READY_JOBS));
    }
    if (use.iceberg()) {
      return new JobRun.Verdict(Client.Ready.YES, "It uses this table through Iceberg.");
    }
    if (!use.dataset().equals(table.toString())) {
      return new JobRun.Verdict(
          Client.Ready.NO, "It uses the table's files by path, and so would bypass Iceberg.");
    }
    return use.ready() == null || use.reason() == null
        ? new JobRun.Verdict(Client.Ready.UNKNOWN, "Its events do not show whether it has Iceberg.")
        : new JobRun.Verdict(use.ready(), use.reason());
  }

  /** Whether the topic has told of any use, and was lately read to its end. */
  public boolean current() {
    return values
        .get(CAUGHT_UP)
        .map(Instant::parse)
        .filter(at -> at.plus(CURRENT_FOR).isAfter(clock.instant()))
        .isPresent();
  }

  /** Notes that no event is unread. Says whether that makes the clients {@link #current}. */
  public boolean caughtUp() {
    // A misspelt topic is empty, and must not pass for a warehouse that nobody uses.
    if (database.list(String.class, "SELECT id FROM lineage_use LIMIT 1").isEmpty()) {
      return false;
    }
    boolean before = current();
    values.set(CAUGHT_UP, clock.instant().toString());
    return !before;
  }

  /** Forgets the jobs that have not run for long, and the folders of tables that are gone. */
  public void expire() {
    Instant before = clock.instant().minus(forgetAfter);
    database.update("DELETE FROM lineage_use WHERE heard_at < ?", before);
    database.update("DELETE FROM lineage_job WHERE heard_at < ?", before);
    database.update(
        "DELETE FROM table_folder WHERE NOT EXISTS (SELECT 1 FROM table_state WHERE table_state.name = table_folder.name)");
  }
}
