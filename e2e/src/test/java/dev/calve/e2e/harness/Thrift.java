package dev.calve.e2e.harness;

import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** The shared metastore through Hive's own client, so that no code of calve's is the witness. */
public final class Thrift {
  /** Calls on one connection. */
  public interface Calls<T> {
    T on(ThriftHiveMetastore.Client client) throws TException;
  }

  /** A test's own timeout cannot interrupt a socket. */
  private static final int TIMEOUT_MILLIS = 180_000;

  private Thrift() {}

  public static <T> T call(Calls<T> calls) {
    return call(Lake.metastore().port(), calls);
  }

  public static <T> T call(int port, Calls<T> calls) {
    try (TSocket socket = new TSocket("127.0.0.1", port, TIMEOUT_MILLIS)) {
      socket.open();
      return calls.on(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
  }

  public static Table table(String database, String name) {
    return call(client -> client.get_table_req(new GetTableRequest(database, name)).getTable());
  }
}
