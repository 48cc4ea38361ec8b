package dev.calve.sandbox.postgres;

import dev.calve.sandbox.process.Container;
import java.util.List;
import java.util.Map;

/** From Docker's official image. */
final class PostgresContainer extends Postgres {
  private final Container container =
      new Container(
          "postgres:17",
          port,
          5432,
          Map.of("POSTGRES_USER", "calve", "POSTGRES_HOST_AUTH_METHOD", "trust"),
          List.of());

  PostgresContainer() {
    awaitReady();
  }

  /** The image first runs a server without TCP, to set the database up. */
  private void awaitReady() {
    container.await(
        "it was ready", () -> container.run("pg_isready", "-h", "127.0.0.1", "-U", "calve"));
  }

  @Override
  void create(String database) {
    if (!container.run("createdb", "-U", "calve", database)) {
      throw new IllegalStateException("createdb failed:\n" + container.logged());
    }
  }

  @Override
  public void stop() {
    container.stop();
  }

  @Override
  public void restart() {
    container.restart();
    awaitReady();
  }

  @Override
  public void close() {
    container.close();
  }
}
