package dev.calve.core.status;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.calve.core.table.HiveTable;
import java.util.Locale;

/** What a catalog entry is. Only a table is there to be converted. */
public enum Kind {
  TABLE,
  VIEW,
  /** The Iceberg table that calve keeps beside a Hive one. */
  SNAPSHOT,
  /** The Hive table that calve keeps beside a converted one. */
  MIRROR;

  /** The property by which a snapshot names the table that it follows. */
  public static final String SNAPSHOT_OF = "calve.snapshot-of";

  public static Kind of(HiveTable entry) {
    if (entry.view()) {
      return VIEW;
    }
    if (entry.iceberg()) {
      return entry.properties().containsKey(SNAPSHOT_OF) ? SNAPSHOT : TABLE;
    }
    return entry.properties().containsKey(MirrorStatus.MIRROR_OF) ? MIRROR : TABLE;
  }

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
