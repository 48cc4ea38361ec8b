package dev.calve.engine.observe;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.Source;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.record.MigrationRecord;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;

/**
 * The Hive table that follows a converted one. Its properties say how far it has come.
 *
 * @param id names its folder in the converted table's record
 */
public record MirrorTable(Entry entry, String id) {
  /** The run that is changing its partitions. Setting it fences every other run. */
  public static final String WRITING = "calve.mirror.writing";

  /** The last run that finished. */
  public static final String RUN = "calve.mirror.run";

  private static final String SNAPSHOT = "calve.mirror.snapshot-id";
  private static final String SCHEMA = "calve.mirror.schema";

  /** When the Iceberg table was last changed, as that run read it. */
  private static final String AS_OF = "calve.mirror.as-of-millis";

  public static Optional<MirrorTable> find(SourceCatalog catalog, MigrationRecord record) {
    return record
        .mirrors()
        .link()
        .flatMap(link -> catalog.find(link.name()))
        .flatMap(entry -> of(entry, record));
  }

  /** Empty for an entry that is not a mirror of the record's table. */
  public static Optional<MirrorTable> of(Entry entry, MigrationRecord record) {
    return record
        .mirrors()
        .idOf(Source.of(entry.table()).location())
        .filter(id -> entry.table().properties().containsKey(MirrorStatus.MIRROR_OF))
        .map(id -> new MirrorTable(entry, id));
  }

  /** The properties of a mirror that a run has made equal to this version of the table. */
  public static Map<String, String> finished(TableMetadata table, String run) {
    return Map.of(
        RUN, run,
        SNAPSHOT, snapshot(table),
        SCHEMA, schema(table),
        AS_OF, Long.toString(table.lastUpdatedMillis()));
  }

  /** Differs whenever the same data files would read as other rows. */
  public static String schema(TableMetadata table) {
    return table.uuid() + "/" + table.currentSchemaId();
  }

  private static String snapshot(TableMetadata table) {
    return table.currentSnapshot() == null
        ? "none"
        : Long.toString(table.currentSnapshot().snapshotId());
  }

  public TableName name() {
    return entry.table().name();
  }

  public String property(String key) {
    return entry.table().properties().getOrDefault(key, "");
  }

  /** The properties that say how far it has come. */
  public Map<String, String> progress() {
    Map<String, String> progress = new TreeMap<>(entry.table().properties());
    progress.keySet().retainAll(Set.of(RUN, SNAPSHOT, SCHEMA, AS_OF));
    return progress;
  }

  public boolean holds(TableMetadata table) {
    return property(WRITING).isEmpty()
        && property(SNAPSHOT).equals(snapshot(table))
        && property(SCHEMA).equals(schema(table));
  }

  MirrorStatus status(TableMetadata table, Instant now) {
    Long snapshot = number(SNAPSHOT).orElse(null);
    if (holds(table)) {
      return new MirrorStatus(name(), snapshot, null, 0);
    }
    long asOf = number(AS_OF).orElse(0L);
    Instant since =
        Instant.ofEpochMilli(
            table.snapshotLog().stream()
                .mapToLong(commit -> commit.timestampMillis())
                .filter(millis -> millis > asOf)
                .min()
                .orElse(table.lastUpdatedMillis()));
    return new MirrorStatus(
        name(), snapshot, since, Math.max(0, Duration.between(since, now).toSeconds()));
  }

  private Optional<Long> number(String key) {
    return Optional.of(property(key))
        .filter(text -> text.matches("-?\\d{1,19}"))
        .map(text -> new BigInteger(text).longValue());
  }

  Finding stopped() {
    return Finding.warning(
        Code.MIRROR_STOPPED,
        "The table is not Iceberg now, so its mirror %s gets no new rows.".formatted(name()),
        "Have its readers read this table again, and drop the mirror.");
  }
}
