package dev.calve.sandbox.demo;

import dev.calve.sandbox.spark.Rows;
import java.util.Map;

/**
 * Shows an event pushing a daily table over its policy's threshold, and what going hourly gains.
 */
final class Evolution {
  private static final String TABLE = "web.clicks";
  private static final String HOUR =
      "dt = '2026-03-03' AND ts >= '2026-03-03 09:00' AND ts < '2026-03-03 10:00'";
  private static final String QUERY =
      "SELECT count(*) AS clicks, sum(user_id) AS checksum FROM " + TABLE + " WHERE " + HOUR;

  private static final String DAILY_JOB = "daily-job.sql";
  private static final String DAYS =
      "SELECT dt, count(*) AS clicks FROM " + TABLE + " GROUP BY dt ORDER BY dt";

  private Evolution() {}

  static void show(Stage stage) {
    Screen.step(TABLE + " arrives, with a partition for each day: two quiet ones and a busy one");
    stage.runScript("clicks.sql");
    Screen.line("A daily job writes the busy day into the Hive table:");
    Screen.line(Stage.resource(DAILY_JOB));
    stage.runScript(DAILY_JOB);
    stage.statuses().await(Map.of(TABLE, "converted"), stage::publishEvents);

    rerunDailyJob(stage, "Iceberg");

    Screen.step("Two more busy days are written through Iceberg, and their event follows");
    stage.runScript("busy-days.sql");
    Rows before = stage.spark().sql(QUERY);
    stage.statuses().awaitEvolution(TABLE, stage::publishEvents);

    rerunDailyJob(stage, "hours");

    Screen.step("Spark asks for one hour");
    Screen.line(QUERY);
    Rows after = stage.spark().sql(QUERY);
    Screen.rows(after);
    if (!after.values().equals(before.values())) {
      throw new IllegalStateException("The hour's rows changed.");
    }

    Screen.step("calve explain " + TABLE + " --where \"" + HOUR + "\"");
    Screen.line(stage.calve("explain", TABLE, "--where", HOUR, "--server", stage.service().url()));
  }

  /** Without the extension, the job would wipe the other days. */
  private static void rerunDailyJob(Stage stage, String layout) {
    Screen.step("The daily job runs again, unchanged, on " + layout);
    Rows before = stage.spark().sql(DAYS);
    stage.runScript(DAILY_JOB);
    Rows after = stage.spark().sql(DAYS);
    Screen.rows(after);
    if (!after.values().equals(before.values())) {
      throw new IllegalStateException("The daily job lost or doubled rows.");
    }
    Screen.line("It replaced its own day, and no other.");
  }
}
