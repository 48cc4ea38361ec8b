package dev.calve.engine.views;

import static dev.calve.engine.memory.Shop.ORDERS;
import static dev.calve.engine.memory.Shop.codes;
import static dev.calve.engine.memory.Shop.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.memory.InMemoryCatalog;
import dev.calve.catalog.memory.Writes;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.memory.Lake;
import dev.calve.engine.memory.Shop;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewsTest {
  private static final TableName RETURNS = TableName.parse("shop.returns");
  private static final TableName INNER = TableName.parse("shop.inner_view");
  private static final TableName OUTER = TableName.parse("reports.outer_view");
  private static final TableName SUMS = TableName.parse("reports.sums");

  private Shop shop;

  @BeforeEach
  void create() {
    shop = new Shop();
    shop.create(ORDERS, List.of("d1"), "qty tinyint");
    view(INNER, "SELECT id, qty FROM orders", "id int", "qty tinyint");
    view(OUTER, "SELECT * FROM shop.inner_view", "id int", "qty tinyint");
    view(SUMS, "SELECT qty * 1.5 AS x FROM reports.outer_view", "x decimal(6,1)");
    view(TableName.parse("reports.other"), "SELECT 'orders' AS x FROM orders", "x string");
  }

  private void view(TableName name, String text, String... columns) {
    shop.lake.entries.put(
        new View(
            new HiveTable(
                name,
                "VIRTUAL_VIEW",
                false,
                null,
                "",
                new Layout(
                    Stream.of(columns).map(Shop::column).toList(), "", "", "", Map.of(), List.of()),
                List.of(),
                Map.of()),
            text,
            text,
            shop.lake.clock.instant()));
    shop.lake.clock.advance(Duration.ofSeconds(1));
  }

  private void trinoView(String name, String text, String type) {
    byte[] definition =
        Json.bytes(
            Map.of(
                "originalSql",
                text,
                "schema",
                "shop",
                "columns",
                List.of(Map.of("name", "c", "type", type))));
    view(
        TableName.parse(name),
        "/* Presto View: %s */".formatted(Base64.getEncoder().encodeToString(definition)));
  }

  private View view(TableName name) {
    return shop.lake.entries.view(name).orElseThrow();
  }

  private boolean wide(TableName name) {
    return view(name).entry().layout().columns().stream()
        .allMatch(column -> column.type().equals("int"));
  }

  @Test
  void thePlanAndTheStatusListTheViewsAndAPlanChangesNone() {
    List<View> before = shop.lake.entries.views();

    TableStatus plan = shop.run(ORDERS, Action.ASSESS);

    assertThat(plan.views())
        .containsExactly(OUTER, SUMS, INNER)
        .isEqualTo(shop.status(ORDERS).views());
    assertThat(message(plan, Code.VIEWS_MENDED)).contains("would mend", SUMS.toString());
    assertThat(shop.lake.entries.views()).isEqualTo(before);
  }

  /** Spark fails a view whose column is narrower than what it reads. */
  private void assertEachAnswers() {
    assertThat(!shop.lake.entries.table(ORDERS).iceberg() || wide(INNER)).isTrue();
    assertThat(!wide(INNER) || wide(OUTER)).isTrue();
    assertThat(!wide(OUTER) || view(SUMS).expandedText().contains("CAST(`qty` AS tinyint)"))
        .isTrue();
  }

  @Test
  void viewsAnswerAfterEachWriteAndAreRestoredWhereverACoordinatorDies() {
    Request migrate = Request.of(ORDERS, Action.MIGRATE, Options.DEFAULTS);
    Request rollback = Request.of(ORDERS, Action.ROLLBACK, Options.DEFAULTS);
    boolean through = false;
    for (int writes = 0; !through; writes++) {
      create();
      List<View> before = shop.lake.entries.views();

      through = shop.survives(migrate, writes, this::assertEachAnswers);
      assertThat(codes(shop.run(migrate))).containsExactly(Code.VIEWS_MENDED);
      assertEachAnswers();
      through &= shop.survives(rollback, writes, this::assertEachAnswers);

      assertThat(shop.run(rollback).phase()).isEqualTo(Phase.ROLLED_BACK);
      assertThat(shop.lake.entries.views()).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aViewOfTwoTablesIsRestoredOnceBothAreHive(boolean ordersFirst) {
    shop.create(RETURNS, List.of("d1"), "lost smallint");
    TableName both = TableName.parse("shop.both");
    view(
        both,
        "SELECT qty, -lost AS n, -qty AS m FROM orders JOIN returns USING (id)",
        "qty tinyint",
        "n smallint",
        "m tinyint");
    View before = view(both);
    shop.run(ORDERS, Action.MIGRATE);
    shop.run(RETURNS, Action.MIGRATE);
    assertThat(view(both).expandedText()).contains("CAST(`qty`", "CAST(`lost`");

    shop.run(ordersFirst ? ORDERS : RETURNS, Action.ROLLBACK);
    assertThat(view(both).expandedText())
        .contains(ordersFirst ? "CAST(`lost`" : "CAST(`qty`")
        .doesNotContain(ordersFirst ? "CAST(`qty`" : "CAST(`lost`");
    shop.run(ordersFirst ? RETURNS : ORDERS, Action.ROLLBACK);

    assertThat(view(both)).isEqualTo(before);
  }

  @Test
  void whatAnOwnerChangedSinceIsLeftAlone() {
    shop.run(ORDERS, Action.MIGRATE);
    View mended = view(SUMS);
    View changed = new View(mended.entry(), "SELECT 1.5 AS x", "SELECT 1.5 AS x", mended.created());
    shop.lake.entries.put(changed);
    shop.lake.entries.drop(OUTER);
    shop.lake.clock.advance(Duration.ofSeconds(1));
    view(OUTER, "SELECT qty + qty AS n FROM shop.orders", "n int");
    View later = view(OUTER);

    assertThat(codes(shop.run(ORDERS, Action.SYNC))).containsExactly(Code.VIEWS_MENDED);
    shop.run(ORDERS, Action.ROLLBACK);

    assertThat(view(SUMS)).isEqualTo(changed);
    assertThat(view(OUTER)).isEqualTo(later);
    assertThat(wide(INNER)).isFalse();
  }

  @Test
  void aViewThatTheCatalogGuardsIsNamedUntilASyncMendsIt() {
    Writes guarding =
        (what, write) -> {
          if (what.equals("alter the view " + INNER)) {
            throw CalveException.failed("Access denied.");
          }
          write.run();
        };

    TableStatus converted =
        shop.lake
            .engine(guarding, Writes.DIRECT, folder -> {})
            .run(Request.of(ORDERS, Action.MIGRATE, Options.DEFAULTS), ProgressListener.NONE);

    assertThat(converted.phase()).isEqualTo(Phase.CONVERTED);
    assertThat(codes(converted)).contains(Code.VIEW_BROKEN);
    assertThat(message(converted, Code.VIEW_BROKEN)).contains("the view " + INNER);
    assertThat(shop.run(ORDERS, Action.SYNC).summary()).contains("mended 1 view");
    assertThat(codes(shop.status(ORDERS))).containsExactly(Code.VIEWS_MENDED);
  }

  @Test
  void trinosViewsAreNamedIfTheyGoStaleAndNeverChanged() {
    trinoView("shop.stale", "SELECT qty c FROM inner_view", "tinyint");
    trinoView("shop.sound", "SELECT id c FROM \"orders\"", "integer");
    View before = view(TableName.parse("shop.stale"));

    for (Action action : List.of(Action.ASSESS, Action.MIGRATE)) {
      TableStatus status = shop.run(ORDERS, action);
      assertThat(status.views()).contains(TableName.parse("shop.sound"));
      assertThat(message(status, Code.VIEW_BROKEN)).contains("the view shop.stale,");
    }

    assertThat(view(before.name())).isEqualTo(before);
    trinoView("shop.stale", "SELECT qty c FROM inner_view", "integer");
    assertThat(codes(shop.status(ORDERS))).doesNotContain(Code.VIEW_BROKEN);
  }

  @Test
  void anEvolutionNamesTheViewsThatItCanBreak() {
    view(TableName.parse("shop.ids"), "SELECT id FROM orders", "id int");
    shop.run(ORDERS, Action.MIGRATE);
    BiFunction<List<String>, List<String>, TableStatus> plan =
        (add, drop) ->
            shop.run(
                new Request(ORDERS, Action.EVOLVE, Options.DEFAULTS, true)
                    .withEvolution(
                        new Evolution(
                            add, drop, List.of(), List.of(), List.of(), null, false, null, null)));

    assertThat(codes(plan.apply(List.of("note=string"), List.of())))
        .doesNotContain(Code.VIEW_BROKEN);
    assertThat(message(plan.apply(List.of(), List.of("qty")), Code.VIEW_BROKEN))
        .contains("qty", INNER.toString(), OUTER.toString(), SUMS.toString())
        .doesNotContain("shop.ids");
  }

  @Test
  void aWallClockTimestampIsWarnedOf() {
    shop.create(RETURNS, List.of(), "at timestamp");

    assertThat(message(shop.run(RETURNS, Action.ASSESS), Code.TIMESTAMP_NTZ)).contains("in at.");
    assertThat(codes(shop.run(RETURNS, Action.MIGRATE))).containsExactly(Code.TIMESTAMP_NTZ);
    assertThat(codes(shop.run(RETURNS, Action.VERIFY))).as("advice once it is too late").isEmpty();
  }

  private ViewIndex index(Runnable listing) {
    SourceCatalog catalog =
        new InMemoryCatalog(
            InMemoryCatalog.Like.GLUE, shop.lake.entries, Lake.WAREHOUSE, null, Writes.DIRECT);
    return new ViewIndex(
        (SourceCatalog)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SourceCatalog.class},
                (proxy, method, arguments) -> {
                  listing.run();
                  return method.invoke(catalog, arguments);
                }),
        shop.lake.clock,
        Map.of(),
        true);
  }

  @Test
  void manyTablesShareOneCallOfTheCatalog() {
    for (int i = 0; i < 2_000; i++) {
      view(new TableName("shop", "v" + i), "SELECT id FROM t" + i, "id int");
    }
    AtomicInteger calls = new AtomicInteger();
    ViewIndex index = index(calls::incrementAndGet);

    for (int i = 0; i < 2_000; i++) {
      assertThat(index.forChange().dependents(new TableName("shop", "t" + i)))
          .extracting(ParsedView::name)
          .containsExactly(new TableName("shop", "v" + i));
    }

    assertThat(calls).hasValue(1);
  }

  @Test
  void aCatalogThatListsNoViewsStopsNothing() {
    HiveTable entry = shop.lake.entries.table(ORDERS);
    ViewIndex refused =
        index(
            () -> {
              throw CalveException.failed("Access denied.");
            });

    TableStatus status =
        new ViewReport(refused, null)
            .planned(TableStatus.of("c", entry, Instant.EPOCH), Source.of(entry), Plan.NONE);

    assertThat(codes(status)).contains(Code.VIEWS_UNKNOWN);
    assertThat(message(status, Code.VIEWS_UNKNOWN)).contains("Access denied.");
  }
}
