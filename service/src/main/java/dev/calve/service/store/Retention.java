package dev.calve.service.store;

import java.time.Duration;
import java.time.Instant;

/** Removes what is past the retention limit. Statuses and unfinished work always stay. */
public final class Retention {
  private Retention() {}

  public static void apply(Database database, Instant before) {
    database.update("DELETE FROM history WHERE happened_at < ?", before);
    database.update("DELETE FROM audit WHERE happened_at < ?", before);
    database.update("DELETE FROM fleet_sample WHERE taken_at < ?", before);
    database.update("DELETE FROM table_state WHERE dropped AND updated_at < ?", before);
    database.update("DELETE FROM notice WHERE kind = 'AFTER_CUTOVER' AND sent_at < ?", before);
    // The daily limit needs a day's cut-overs, however short the retention.
    database.update("DELETE FROM cutover WHERE happened_at < ?", before.minus(Duration.ofDays(1)));
    database.update(
        """
        DELETE FROM request WHERE created_at < ? AND NOT EXISTS (
          SELECT 1 FROM job WHERE request_id = request.id AND state IN ('QUEUED', 'RUNNING'))
        """,
        before);
  }
}
