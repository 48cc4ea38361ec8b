package dev.calve.service.store;

import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.Optional;

/** Since when each converted table has had no alarm. Write only inside the table's lease. */
public record CalmTimes(Database database) {
  public Optional<Instant> since(TableName table) {
    return database.find(Instant.class, "SELECT since FROM calm WHERE name = ?", table);
  }

  public void begin(TableName table, Instant now) {
    database.update("INSERT INTO calm VALUES (?, ?) ON CONFLICT DO NOTHING", table, now);
  }

  public void end(TableName table) {
    database.update("DELETE FROM calm WHERE name = ?", table);
  }
}
