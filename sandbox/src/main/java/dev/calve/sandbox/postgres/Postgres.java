package dev.calve.sandbox.postgres;

import dev.calve.sandbox.process.Container;
import dev.calve.sandbox.process.Ports;

/** PostgreSQL on loopback. Its user is {@code calve}. */
public abstract class Postgres implements AutoCloseable {
  final int port = Ports.free();
  private int databases;

  public static Postgres start() {
    return Container.wanted() ? new PostgresContainer() : PostgresProcess.launchNew();
  }

  /** Makes an empty database, and returns its JDBC URL. */
  public synchronized String newDatabase() {
    String name = "calve" + ++databases;
    create(name);
    return "jdbc:postgresql://127.0.0.1:%d/%s?user=calve".formatted(port, name);
  }

  abstract void create(String database);

  /** Ends every connection, and stops. */
  public abstract void stop();

  /** Starts it again, on the same port and with the same data. */
  public abstract void restart();

  @Override
  public abstract void close();
}
