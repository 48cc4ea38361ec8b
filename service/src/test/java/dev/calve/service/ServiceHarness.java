package dev.calve.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.calve.core.Json;
import dev.calve.core.api.JobState;
import dev.calve.core.api.RequestBody;
import dev.calve.core.api.RequestView;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.store.Database;
import dev.calve.service.store.Hint;
import dev.calve.service.store.Stores;
import dev.calve.service.store.TableFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A service on a {@link FakeEngine}, and ways to drive it. */
abstract class ServiceHarness {
  static final String POLICY = "rules: [{tables: sales.*, convert: in-place}]";

  static final TableFilter ALL = new TableFilter();

  @TempDir Path folder;
  final FakeEngine engine = new FakeEngine();
  final Map<String, String> conf = new HashMap<>();
  final ShiftedClock clock = new ShiftedClock();
  Service service;
  Stores stores;

  @BeforeAll
  static void bePatient() {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
  }

  @AfterEach
  void stop() {
    if (service != null) {
      service.close();
    }
  }

  Service start(String policy) {
    open(policy).start();
    return service;
  }

  /** A service whose threads do not run. */
  Service open(String policy) {
    try {
      Path file = Files.writeString(folder.resolve("policy.yaml"), policy);
      conf.putAll(Map.of("calve.catalog", "fake", "calve.data-dir", folder.toString()));
      Properties properties = new Properties();
      properties.putAll(conf);
      ServiceSettings settings = new ServiceSettings(Map.of(), properties, Assertions::fail);
      stores = Stores.on(Database.open(settings), settings, clock);
      service =
          new Service(settings, new PolicyFile(file), engine, stores, new SimpleMeterRegistry());
      return service;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static RequestBody body(String table, String more) {
    return Json.read(
        "{\"action\": \"migrate\", \"table\": \"%s\"%s}".formatted(table, more), RequestBody.class);
  }

  String submit(String table) {
    return service.submitter.submit("ann", null, body(table, ""));
  }

  RequestView view(String id) {
    return stores.requests().view(id, 0, 100);
  }

  TableStatus status(String table) {
    return stores.search().find(TableName.parse(table)).orElseThrow();
  }

  List<String> list(TableFilter filter) {
    return stores.search().page(filter, "", 100).tables().stream()
        .map(s -> s.status().table().toString())
        .toList();
  }

  /** Sends a hint, and waits for all that follows from it. */
  void hint(String table) {
    stores.reconcileQueue().markAt(TableName.parse(table), Hint.CHANGED, clock.instant());
    awaitIdle();
  }

  void awaitIdle() {
    String work =
        "SELECT (SELECT COUNT(*) FROM look WHERE due_at < ?)"
            + " + (SELECT COUNT(*) FROM job WHERE state IN ('QUEUED', 'RUNNING'))"
            + " + (SELECT COUNT(*) FROM lease)";
    await()
        .during(Duration.ofMillis(150))
        .until(() -> stores.database().number(work, clock.instant().plusSeconds(30)) == 0);
  }

  void awaitPhase(String table, Phase phase) {
    await()
        .untilAsserted(
            () ->
                assertThat(stores.search().find(TableName.parse(table)).map(TableStatus::phase))
                    .contains(phase));
  }

  void awaitState(String id, JobState state) {
    await().untilAsserted(() -> assertThat(view(id).state()).isEqualTo(state));
  }
}
