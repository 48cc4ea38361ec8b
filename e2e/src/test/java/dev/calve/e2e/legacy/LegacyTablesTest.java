package dev.calve.e2e.legacy;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.calve.core.request.Action;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Every old table is right or refused. Cases run a few at a time; each test reports one. */
@Tag("external")
class LegacyTablesTest {
  private static final String VERIFY = System.getProperty("calve.verify", "sample");
  private static final ExecutorService THREADS = Executors.newFixedThreadPool(3);

  @AfterAll
  static void stop() {
    THREADS.shutdownNow();
  }

  @TestFactory
  Stream<DynamicTest> rightOrRefused() throws IOException {
    return tests(
        LegacyCase.chosen(), script -> CompletableFuture.runAsync(() -> convert(script), THREADS));
  }

  private static void convert(LegacyCase script) {
    LegacyTable table = new LegacyTable(script);
    VerifyLevel level = VerifyLevel.valueOf(VERIFY.toUpperCase(Locale.ROOT));
    TableStatus first = Lake.run(Action.MIGRATE, table.name(), Lake.options(false, level));
    table.checkWithoutRewrite(first);
    if (first.phase() == Phase.BLOCKED) {
      table.checkWithRewrite(Lake.run(Action.MIGRATE, table.name(), Lake.options(true, level)));
    }
  }

  /** One real command converts them all, in a zone with daylight saving and a half-hour offset. */
  @TestFactory
  Stream<DynamicTest> rightInAnotherZone() throws IOException {
    List<LegacyCase> cases = LegacyCase.chosen().stream().filter(LegacyCase::hasTimes).toList();
    Map<LegacyCase, CompletableFuture<LegacyTable>> tables = new LinkedHashMap<>();
    cases.stream()
        .filter(script -> !script.lacksFiles())
        .forEach(
            script ->
                tables.put(
                    script, CompletableFuture.supplyAsync(() -> new LegacyTable(script), THREADS)));
    List<String> command =
        new ArrayList<>(List.of("migrate", "--json", "--allow-rewrite", "--verify", VERIFY));
    List<String> built =
        tables.values().stream()
            .map(table -> table.exceptionally(reportedLater -> null).join())
            .filter(Objects::nonNull)
            .map(LegacyTable::name)
            .toList();
    command.add("--conf=calve.job.classpath=" + Lake.workerClassPath());
    command.addAll(built);
    Calve.Result result =
        built.isEmpty() ? null : Calve.onLake().with("TZ", "America/St_Johns").run(command);
    return tests(
        cases,
        script ->
            tables
                .get(script)
                .thenAcceptAsync(
                    table -> table.checkWithRewrite(result.table(table.name())), THREADS));
  }

  private static Stream<DynamicTest> tests(
      List<LegacyCase> cases, Function<LegacyCase, CompletableFuture<Void>> start) {
    List<DynamicTest> tests = new ArrayList<>();
    for (LegacyCase script : cases) {
      CompletableFuture<Void> outcome = script.lacksFiles() ? null : start.apply(script);
      tests.add(
          dynamicTest(
              script.name(),
              () -> {
                assumeFalse(
                    outcome == null,
                    "needs other people's files in " + script.shared().resolve("public-files"));
                try {
                  outcome.join();
                } catch (CompletionException e) {
                  throw new AssertionError(script.name() + ": " + e.getCause(), e.getCause());
                }
              }));
    }
    return tests.stream();
  }
}
