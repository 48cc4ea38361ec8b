package dev.calve.service;

import dev.calve.sandbox.postgres.Postgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("external")
class PostgresServiceTest extends ServiceTest {
  private static Postgres postgres;

  @BeforeAll
  static void startPostgres() {
    postgres = Postgres.start();
  }

  @BeforeEach
  void useIt() {
    conf.put("calve.database.url", postgres.newDatabase());
  }

  @AfterAll
  static void stopPostgres() {
    postgres.close();
  }
}
