package dev.calve.service.reconcile;

import static java.util.Objects.requireNonNull;

import dev.calve.core.Units;
import dev.calve.core.UserInput;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.policy.Decision;
import dev.calve.core.policy.Rule;
import dev.calve.core.policy.Standing;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.status.Client;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.service.store.Notice;
import dev.calve.service.store.Stores;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table's way to its cut-over or finalize: its notices, its clients and its calm time. */
final class Countdown {
  private static final int NAMED = 5;

  private final Stores stores;
  private final TableName table;
  private final @Nullable Observation seen;
  private final boolean addressed;
  private final Instant now;
  private final List<Notice> notices;
  private final @Nullable Instant calmSince;

  /** {@code addressed} says whether a notice of the table would have anywhere to go. */
  Countdown(
      Stores stores, TableName table, @Nullable Observation seen, boolean addressed, Instant now) {
    this.stores = stores;
    this.table = table;
    this.seen = seen;
    this.addressed = addressed;
    this.now = now;
    notices = stores.notices().of(table);
    calmSince = seen != null && calm(seen) ? stores.calmTimes().since(table).orElse(now) : null;
  }

  /** Late files count even where the policy takes them in: a finalized table takes only appends. */
  private static boolean calm(Observation seen) {
    return seen.status().phase() == Phase.CONVERTED
        && !seen.damaged()
        && !Finding.anyBlocks(seen.status().findings());
  }

  Standing standing(Observation seen) {
    Optional<Notice> announcement = current(announcementFor(seen));
    // A sync or a new conversion between two looks shows only in its evidence.
    Evidence evidence = seen.status().evidence();
    Instant since =
        calmSince != null && evidence != null && evidence.verifiedAt().isAfter(calmSince)
            ? evidence.verifiedAt()
            : calmSince;
    return new Standing(
        unready(seen),
        announcement.isPresent() ? announcement.get().sentAt() : addressed ? null : now,
        announcement.map(Notice::error).orElse(null),
        since);
  }

  private @Nullable String unready(Observation seen) {
    Rule rule = seen.rule();
    if (rule == null || !rule.safeguards().requireReadyClients() || seen.entry().iceberg()) {
      return null;
    }
    if (!stores.clients().enabled()) {
      return "Set %s, so that calve sees them.".formatted(CalveSettings.LINEAGE_TOPIC);
    }
    boolean current = stores.clients().current();
    List<String> jobs = Client.unready(stores.clients().of(table));
    if (!jobs.isEmpty()) {
      return "Not known to be ready: %s.".formatted(Units.some(jobs, NAMED));
    }
    return current
        ? null
        : "The lineage topic tells of no job yet, or has not been read to its end.";
  }

  /** Stores what the policy made of the table. Call it in the transaction of the status. */
  void store(ReconcileResult result) {
    if (calmSince == null && (seen == null || seen.status().phase() != Phase.HIVE)) {
      stores.calmTimes().end(table);
    } else if (now.equals(calmSince)) {
      stores.calmTimes().begin(table, now);
    }
    Map<Notice.Kind, String> wanted = wanted(result);
    for (Notice notice : notices) {
      if (!wanted.containsKey(notice.kind())
          && (notice.kind().announces() || notice.sentAt() != null)) {
        stores.notices().remove(notice);
      }
    }
    wanted.forEach((kind, message) -> addIfNew(requireNonNull(result.status()), kind, message));
  }

  private void addIfNew(TableStatus status, Notice.Kind kind, String message) {
    if (current(kind).isPresent()) {
      return;
    }
    if (addressed) {
      stores.notices().add(status, kind, message);
    } else {
      stores.notices().addAsSent(status, kind, message);
    }
  }

  /** A notice that went to nobody is given again once there is an address. */
  private Optional<Notice> current(Notice.Kind kind) {
    return notices.stream()
        .filter(notice -> notice.kind() == kind)
        .filter(notice -> !(addressed && notice.sentAt() != null && notice.sentTo().isEmpty()))
        .findFirst();
  }

  private Map<Notice.Kind, String> wanted(ReconcileResult result) {
    Map<Notice.Kind, String> wanted = new EnumMap<>(Notice.Kind.class);
    if (result.alarm() && result.status() != null) {
      // Codes only: a finding's message can quote the table's rows.
      List<Code> codes =
          result.status().findings().stream()
              .filter(finding -> finding.blocks() || Observation.SUSPECT.contains(finding.code()))
              .map(Finding::code)
              .distinct()
              .toList();
      wanted.put(
          Notice.Kind.ALARM,
          "It has an alarm since its cut-over: %s. calve status gives the remedy."
              .formatted(Units.some(codes, NAMED)));
    }
    if (result.notice() != null && seen != null) {
      String coming =
          seen.entry().iceberg()
              ? "It will be finalized in %s at the earliest. After that it cannot be rolled back."
              : "It will become an Iceberg table in %s at the earliest. After that, a reader or writer that knows no Iceberg fails.";
      wanted.put(
          announcementFor(seen),
          coming.formatted(UserInput.format(result.notice()))
              + " To stop that, set the table property %s=true.".formatted(Decision.SKIP_PROPERTY));
    }
    return wanted;
  }

  private static Notice.Kind announcementFor(Observation seen) {
    return seen.entry().iceberg() ? Notice.Kind.BEFORE_FINALIZE : Notice.Kind.BEFORE_CUTOVER;
  }
}
