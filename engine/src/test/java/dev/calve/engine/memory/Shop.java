package dev.calve.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.catalog.memory.InMemoryCatalog;
import dev.calve.catalog.memory.Writes;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@link Lake} with small tables in the database {@code shop}, and requests for them. */
public final class Shop {
  public static final TableName ORDERS = TableName.parse("shop.orders");

  public final Lake lake;

  public Shop(InMemoryCatalog.Like catalog, FileTree.Like storage) {
    lake = new Lake(catalog, storage);
  }

  public Shop() {
    this(InMemoryCatalog.Like.METASTORE, FileTree.Like.HDFS);
  }

  /**
   * Creates a table with an id and these columns, given as "name type". It has one row on each day,
   * with ids from 1, or without days one row and no key.
   */
  public void create(TableName name, List<String> days, String... columns) {
    lake.hive.create(
        name,
        Lake.WAREHOUSE + "/shop.db/" + name.table(),
        false,
        !days.isEmpty(),
        Stream.concat(Stream.of("id int"), Stream.of(columns)).map(Shop::column).toList());
    HiveTable table = lake.entries.table(name);
    for (int i = 0; i < Math.max(1, days.size()); i++) {
      String day = days.isEmpty() ? "" : days.get(i);
      lake.hive.write(
          table, HiveClient.usualFolder(table, day), List.of(Map.of("id", "" + (i + 1))));
      lake.hive.addPartition(table, day);
    }
    lake.clock.advance(Duration.ofMinutes(1));
  }

  public static Column column(String text) {
    return new Column(text.split(" ", -1)[0], text.split(" ", -1)[1], null);
  }

  public static Map<String, String> row(int id, String day) {
    return Map.of("id", "" + id, HiveClient.KEY, day);
  }

  public TableStatus run(TableName table, Action action, Code... accepted) {
    return run(
        Request.of(
            table,
            action,
            new Options(
                false,
                VerifyLevel.SAMPLE,
                Set.of(accepted),
                Timestamps.AUTO,
                null,
                Calendar.AUTO,
                null)));
  }

  public TableStatus run(Request request) {
    return lake.engine().run(request, ProgressListener.NONE);
  }

  public TableStatus status(TableName table) {
    return lake.engine().status(table, Options.DEFAULTS);
  }

  /**
   * Runs a request on a coordinator that dies after some writes, and says whether it got through.
   */
  public boolean survives(Request request, int writes, Runnable afterEachWrite) {
    AtomicInteger left = new AtomicInteger(writes);
    Writes dying =
        (what, write) -> {
          if (left.getAndDecrement() <= 0) {
            throw new Death();
          }
          write.run();
          afterEachWrite.run();
        };
    try {
      lake.engine(dying, dying, folder -> {}).run(request, ProgressListener.NONE);
      return true;
    } catch (RuntimeException | Death stopped) {
      assertThat(left).as("%s", stopped).hasValueLessThan(0);
      return false;
    }
  }

  public static List<Code> codes(TableStatus status) {
    return status.findings().stream().map(Finding::code).toList();
  }

  public static String message(TableStatus status, Code code) {
    return status.findings().stream()
        .filter(finding -> finding.code() == code)
        .map(Finding::message)
        .collect(Collectors.joining(" "));
  }

  private static final class Death extends Error {
    private static final long serialVersionUID = 1L;
  }
}
