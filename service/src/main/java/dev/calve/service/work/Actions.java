package dev.calve.service.work;

import dev.calve.core.request.Action;
import dev.calve.core.request.Request;

/** What the service must know about an action, to account for it. */
public final class Actions {
  private Actions() {}

  /** Whether it makes an Iceberg table from a Hive one. */
  public static boolean converts(Action action) {
    return action == Action.MIGRATE || action == Action.SNAPSHOT;
  }

  /** Whether it hands a Hive table's name to Iceberg, and so counts towards the daily limit. */
  static boolean cutsOver(Action action) {
    return action == Action.MIGRATE || action == Action.CUTOVER;
  }

  /** Whether it must be seen through once it has begun to change the catalog. */
  static boolean indivisible(Action action) {
    return cutsOver(action) || action == Action.ROLLBACK;
  }

  /** Whether it can bring back a table whose entry was dropped. */
  public static boolean restores(Action action) {
    return action == Action.SYNC || action == Action.ROLLBACK;
  }

  /** Whether its result says how the table stands, rather than how this one request fared. */
  static boolean inspects(Action action) {
    return action == Action.ASSESS || action == Action.VERIFY;
  }

  /** Whether the table's status stays as it is. */
  static boolean leavesStatus(Request request) {
    return request.dryRun() || request.action() == Action.EXPLAIN;
  }
}
