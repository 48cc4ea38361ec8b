package dev.calve.cli.backend;

import static java.util.Objects.requireNonNull;

import dev.calve.core.CalveException;
import dev.calve.core.api.JobState;
import dev.calve.core.api.JobView;
import dev.calve.core.api.Names;
import dev.calve.core.api.RequestBody;
import dev.calve.core.api.RequestView;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.ProgressListener;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;

/** Sends each request to a service and follows it, through a restart of the service too. */
public final class ServerBackend implements Backend {
  private static final long POLL_MILLIS = 400;
  private static final int OUTAGE_SECONDS = 120;

  private final ServerClient client;
  private volatile String catalogName = "default";

  public ServerBackend(ServerClient client) {
    this.client = client;
  }

  @Override
  public String catalogName() {
    return catalogName;
  }

  @Override
  public List<TableName> resolve(TablePattern pattern) {
    try {
      Names names = client.get("names?table=" + ServerClient.encode(pattern), Names.class);
      catalogName = names.catalog();
      return names.tables();
    } catch (CalveException e) {
      // A dropped table is not listed, but a request with --root can still find its record.
      return pattern
          .exact()
          .filter(name -> e.kind() == CalveException.Kind.NOT_FOUND)
          .map(List::of)
          .orElseThrow(() -> e);
    }
  }

  @Override
  public TableStatus status(TableName table, Options options) {
    return client.get("tables/" + ServerClient.encode(table) + "?refresh=true", TableStatus.class);
  }

  @Override
  public TableStatus run(Request request, ProgressListener listener) {
    String key = UUID.randomUUID().toString();
    RequestView view =
        retrying(() -> client.post("requests", RequestBody.of(request), key, RequestView.class));
    String path = "requests/" + view.id();
    try {
      while (!view.state().finished()) {
        listener.progress(progress(view));
        sleep(POLL_MILLIS);
        view = retrying(() -> client.get(path, RequestView.class));
      }
    } finally {
      if (Thread.interrupted()) {
        client.delete(path, RequestView.class);
      }
    }
    return result(view);
  }

  private static Progress progress(RequestView view) {
    JobView job = view.jobs().get(0);
    if (job.state() == JobState.RUNNING) {
      return Objects.requireNonNullElse(job.progress(), new Progress("starting", 0, 0));
    }
    if (view.paused()) {
      return new Progress("waiting for the service to be resumed", 0, 0);
    }
    return new Progress(job.error() == null ? "queued" : "to be tried again: " + job.error(), 0, 0);
  }

  private static TableStatus result(RequestView view) {
    JobView job = view.jobs().get(0);
    if (job.state() == JobState.CANCELLED || view.tables().isEmpty()) {
      throw CalveException.failed("The request was cancelled.");
    }
    if (job.wrongUsage()) {
      throw CalveException.usage(requireNonNull(job.error()));
    }
    return view.tables().get(0);
  }

  private static <T> T retrying(Supplier<T> call) {
    for (int tries = 1; ; tries++) {
      try {
        return call.get();
      } catch (CalveException e) {
        if (e.kind() != CalveException.Kind.UNAVAILABLE || tries == OUTAGE_SECONDS) {
          throw e;
        }
        sleep(1_000);
      }
    }
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CalveException.failed("Interrupted, so the request was cancelled.", e);
    }
  }

  @Override
  public void close() {}
}
