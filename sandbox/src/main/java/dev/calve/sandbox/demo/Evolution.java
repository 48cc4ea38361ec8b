package dev.calve.sandbox.demo;

import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.product.Launcher;
import dev.calve.sandbox.spark.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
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

  private Evolution() {}

  static void show(Stage stage) {
    Screen.step(TABLE + " arrives, with a partition for each day: two quiet ones and a busy one");
    stage.runScript("clicks.sql");
    stage.statuses().await(Map.of(TABLE, "converted"), stage::publishEvents);

    Screen.step("Two more busy days are written through Iceberg, and their event follows");
    stage.runScript("busy-days.sql");
    Rows before = stage.spark().sql(QUERY);
    stage.statuses().awaitEvolution(TABLE, stage::publishEvents);

    Screen.step("Spark asks for one hour");
    Screen.line(QUERY);
    Rows after = stage.spark().sql(QUERY);
    Screen.rows(after);
    if (!after.values().equals(before.values())) {
      throw new IllegalStateException("The hour's rows changed.");
    }

    Screen.step("calve explain " + TABLE + " --where \"" + HOUR + "\"");
    Screen.line(explain(stage));
  }

  private static String explain(Stage stage) {
    Path log = stage.folder().resolve("explain.log");
    ProcessBuilder command =
        Launcher.calve(
            List.of("explain", TABLE, "--where", HOUR, "--server", stage.service().url()));
    try (Child child = Child.startPiped("calve explain", command, log)) {
      String printed =
          new String(child.process().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (child.process().onExit().join().exitValue() != 0) {
        throw child.failure("failed");
      }
      return printed;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
