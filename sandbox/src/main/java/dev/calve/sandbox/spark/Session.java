package dev.calve.sandbox.spark;

import java.util.UUID;

/**
 * One Spark session, with settings and cached tables of its own. Failures are {@link SqlFailure}s.
 */
public final class Session implements AutoCloseable {
  private final String id = UUID.randomUUID().toString();
  private final Channel channel;

  Session(Channel channel) {
    this.channel = channel;
  }

  public Rows sql(String statement) {
    return channel.call(id, "sql", statement);
  }

  /** Runs DDL that only Hive accepts, through Spark's Hive client. */
  public void hive(String statement) {
    channel.call(id, "hive", statement);
  }

  /**
   * Writes a query's rows with the DataFrame API.
   *
   * @param calls the writer's calls, such as {@code mode overwrite, partitionBy dt hr, saveAsTable
   *     t}
   */
  public void write(String query, String calls) {
    channel.call(id, "write", calls + "\n" + query);
  }

  /** Gives {@code database.table} another owner in the metastore. */
  public void setOwner(String table, String owner) {
    channel.call(id, "owner", table + " " + owner);
  }

  void set(String name, String value) {
    channel.call(id, "set", name + "=" + value);
  }

  @Override
  public void close() {
    channel.call(id, "close", "");
  }
}
