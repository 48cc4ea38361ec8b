package dev.calve.service.events;

import dev.calve.core.table.TableName;
import org.jspecify.annotations.Nullable;

/** What an event says about one table. Only a hint: the catalog is read again. */
public record TableEvent(TableName table, Change change, Origin origin) {
  /** What happened. A rename is a drop and a creation. */
  public enum Change {
    CREATED,
    ALTERED,
    DROPPED,
    PARTITIONS_ADDED,
    PARTITIONS_ALTERED,
    PARTITIONS_DROPPED,
    DATA_WRITTEN
  }

  /**
   * The catalog in which the change happened, as far as the event says.
   *
   * @param account the AWS account that reported it
   * @param glueCatalog the catalog that the call named, where it named one
   */
  public record Origin(
      @Nullable String account,
      @Nullable String glueCatalog,
      @Nullable String region,
      @Nullable String hiveCatalog) {

    boolean within(Origin ours) {
      return agree(ours.account() == null ? account : ours.account(), glueCatalog)
          && (glueCatalog != null || agree(ours.account(), account))
          && agree(ours.region(), region)
          && agree(ours.hiveCatalog(), hiveCatalog);
    }

    private static boolean agree(@Nullable String a, @Nullable String b) {
      return a == null || b == null || a.equalsIgnoreCase(b);
    }
  }
}
