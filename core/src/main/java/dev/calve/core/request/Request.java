package dev.calve.core.request;

import dev.calve.core.table.TableName;

/** One action on one table. A dry run reports the plan and changes nothing. */
public record Request(TableName table, Action action, Options options, boolean dryRun) {
  public static Request of(TableName table, Action action, Options options) {
    return new Request(table, action, options, false);
  }
}
