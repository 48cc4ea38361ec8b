package dev.calve.jobs.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.Retries;
import dev.calve.jobs.Warehouse;
import dev.calve.storage.Storage;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class MailboxServerTest {
  private static Storage storage;
  private Mailbox mailbox;

  @BeforeAll
  static void startSpark() {
    storage = Warehouse.ENVIRONMENT.storage();
  }

  @BeforeEach
  void ask(@TempDir Path folder) {
    mailbox = new Mailbox("file:" + folder);
    storage.write(mailbox.coordinator(), new byte[] {1});
    storage.write(mailbox.request("job"), Json.bytes(Envelope.of("no job")));
  }

  @AfterEach
  void dismiss() {
    storage.delete(mailbox.coordinator());
  }

  /** Serves from a storage on which one call fails so many times. */
  private Future<?> serve(String method, String path, AtomicInteger failures, Retries retries) {
    List<String> failing = List.of(method, mailbox.folder() + path);
    Storage flaky =
        (Storage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, call, arguments) -> {
                  if (failing.equals(List.of(call.getName(), arguments[0]))
                      && failures.getAndDecrement() > 0) {
                    throw CalveException.failed("The disk is full.");
                  }
                  return call.invoke(storage, arguments);
                });
    MailboxServer server =
        new MailboxServer(Warehouse.job().spark(), Warehouse.ENVIRONMENT, flaky, mailbox, retries);
    FutureTask<?> serving =
        new FutureTask<>(
            () -> {
              server.serve();
              return null;
            });
    new Thread(serving).start();
    return serving;
  }

  @ParameterizedTest
  @CsvSource({
    "write, /outbox/job.json",
    "read, /outbox/job.json",
    "read, /inbox/job.json",
    "children, /inbox",
    "read, /coordinator",
    "write, /heartbeat"
  })
  void outlivesAPassingFailure(String method, String path) throws Exception {
    AtomicInteger failures = new AtomicInteger(2);
    Future<?> serving = serve(method, path, failures, Retries.DEFAULT);

    while (!serving.isDone()
        && (failures.get() >= 0 || storage.stat(mailbox.result("job")).isEmpty())) {
      Thread.sleep(10);
    }
    dismiss();
    serving.get();

    assertThat(Json.read(storage.read(mailbox.result("job")).orElseThrow(), Envelope.class).error())
        .contains("knows no job");
  }

  @Test
  void endsWhenItCannotAnswerSoThatNobodyWaitsForEver() {
    Future<?> serving =
        serve(
            "write",
            "/outbox/job.json",
            new AtomicInteger(Integer.MAX_VALUE),
            new Retries(Duration.ofMillis(100)));

    assertThatThrownBy(serving::get).hasMessageContainingAll("job", "The disk is full");
  }
}
