package dev.calve.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.SparkJob;
import dev.calve.engine.api.ProgressListener;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobClientTest {
  private final Storage storage = Storages.open(Map.of(), Map.of());
  private final List<Mailbox> served = new ArrayList<>();
  @TempDir Path folder;

  record Ping(String text) implements SparkJob<String> {
    @Override
    public Class<String> resultType() {
      return String.class;
    }
  }

  /** A cluster whose workers have answered by the time that they are asked. */
  private final class Answering implements JobRunner, RunningWorker {
    @Override
    public String mailboxes() {
      return "file:" + folder + "/mailboxes";
    }

    @Override
    public RunningWorker start(Mailbox mailbox, Workload workload) {
      served.add(mailbox);
      storage.write(mailbox.result("ping"), Json.bytes(Envelope.of("pong")));
      return this;
    }

    @Override
    public boolean detached() {
      return true;
    }

    @Override
    public boolean alive() {
      return true;
    }

    @Override
    public String failure() {
      return "";
    }

    @Override
    public void stop() {}
  }

  private static String ping(JobClient client) {
    return client.run("ping", new Ping("ping"), Workload.UNKNOWN, ProgressListener.NONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"read", "delete"})
  void aPassingFailureOfStorageLosesNoResult(String method) {
    AtomicInteger failures = new AtomicInteger(2);
    Storage flaky =
        (Storage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, call, arguments) -> {
                  if (call.getName().equals(method)
                      && arguments[0].toString().contains("/outbox/")
                      && failures.getAndDecrement() > 0) {
                    throw CalveException.unavailable("No answer.", null);
                  }
                  return call.invoke(storage, arguments);
                });

    try (JobClient client = new JobClient(new Answering(), flaky, folder)) {
      assertThat(ping(client)).isEqualTo("pong");
    }
  }

  private Mailbox leftRunning(int version) {
    Mailbox mailbox = new Mailbox("file:" + folder + "/mailboxes/" + UUID.randomUUID());
    for (String file :
        List.of(mailbox.coordinator(), mailbox.heartbeat(), mailbox.request("old"))) {
      storage.write(file, new byte[] {1});
    }
    storage.write(
        folder + "/mailbox-" + version + "-", mailbox.folder().getBytes(StandardCharsets.UTF_8));
    return mailbox;
  }

  @Test
  void takesOverAWorkerOfItsOwnVersion() {
    Mailbox left = leftRunning(Envelope.VERSION);

    try (JobClient client = new JobClient(new Answering(), storage, folder)) {
      assertThat(client.leftRunning()).containsExactly("old");
      assertThat(ping(client)).isEqualTo("pong");
    }
    assertThat(served).containsExactly(left);
  }

  @Test
  void leavesTheFirstReleasesWorkerAlone() {
    Mailbox left = leftRunning(1);

    try (JobClient client = new JobClient(new Answering(), storage, folder)) {
      assertThat(client.leftRunning()).isEmpty();
      assertThat(ping(client)).isEqualTo("pong");
    }
    assertThat(served).hasSize(1).doesNotContain(left);
  }
}
