package dev.calve.catalog.metastore;

import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.core.CalveException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;

/** Calls to a metastore, over pooled connections to whichever of its servers answers. */
final class MetastoreClient implements AutoCloseable {
  private static final int IDLE_CONNECTIONS = 16;
  private static final int READ_ATTEMPTS = 3;

  /** One Thrift call. */
  interface Call<T> {
    T on(ThriftHiveMetastore.Client client) throws TException;
  }

  private final MetastoreSettings settings;
  private final BlockingDeque<Connection> idle = new LinkedBlockingDeque<>(IDLE_CONNECTIONS);
  private final AtomicInteger preferred = new AtomicInteger();

  MetastoreClient(MetastoreSettings settings) {
    this.settings = settings;
  }

  MetastoreSettings settings() {
    return settings;
  }

  /**
   * Makes a call that is safe to repeat, again if its reply is lost.
   *
   * @param action what it does and to what, to follow "Cannot"
   */
  <T> T repeatable(String action, Call<T> call) {
    for (int attempt = 1; ; attempt++) {
      try {
        return send(action, call);
      } catch (GuardedUpdate.Unanswered lost) {
        if (attempt == READ_ATTEMPTS) {
          throw lost;
        }
      }
    }
  }

  /** Makes a call once, and throws {@link GuardedUpdate.Unanswered} if its reply is lost. */
  <T> T send(String action, Call<T> call) {
    Connection connection = idle.pollFirst();
    if (connection == null) {
      connection = connect();
    }
    boolean sound = false;
    try {
      T result = call.on(connection.client());
      sound = true;
      return result;
    } catch (TTransportException e) {
      // The idle connections most likely lead to the same dead server.
      close();
      preferred.incrementAndGet();
      throw new GuardedUpdate.Unanswered(
          "Cannot %s: the metastore at %s did not answer (%s)."
              .formatted(action, address(), reason(e)),
          e);
    } catch (TException e) {
      sound = e instanceof TBase<?, ?>;
      throw CalveException.failed(
          "Cannot %s: the metastore refused: %s".formatted(action, CalveException.describe(e)), e);
    } finally {
      if (!sound || !idle.offerFirst(connection)) {
        connection.close();
      }
    }
  }

  private Connection connect() {
    List<MetastoreSettings.Server> servers = settings.servers();
    List<String> failures = new ArrayList<>();
    Exception last = null;
    int first = preferred.get();
    for (int i = 0; i < servers.size(); i++) {
      int index = Math.floorMod(first + i, servers.size());
      try {
        Connection connection = Connection.open(servers.get(index), settings);
        preferred.set(index);
        return connection;
      } catch (IOException | TException e) {
        failures.add("%s (%s)".formatted(servers.get(index), reason(e)));
        last = e;
      }
    }
    String hint =
        last instanceof TException
            ? "Check that this is a metastore's port, and whether it needs Kerberos or TLS."
            : "Check the address and settings, and that it is running.";
    throw CalveException.unavailable(
        "Cannot reach the metastore at %s. %s".formatted(String.join(" or ", failures), hint),
        last);
  }

  private String address() {
    return settings.servers().stream().map(Object::toString).collect(Collectors.joining(","));
  }

  private static String reason(Exception failure) {
    if (failure instanceof UnknownHostException) {
      return "unknown host";
    }
    return failure.getCause() instanceof SocketTimeoutException
        ? "timed out"
        : CalveException.describe(failure).replaceFirst("\\.$", "");
  }

  /** Closes the idle connections. */
  @Override
  public void close() {
    for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
      connection.close();
    }
  }
}
