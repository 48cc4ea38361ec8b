package dev.calve.service;

import dev.calve.sandbox.postgres.Postgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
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

  @Nested
  class Warehouse extends WarehouseTest {
    @BeforeEach
    void useItToo() {
      conf.putAll(PostgresServiceTest.this.conf);
    }
  }

  @Nested
  class Clients extends ClientsTest {
    @BeforeEach
    void useItToo() {
      conf.putAll(PostgresServiceTest.this.conf);
    }
  }

  @Nested
  class Notices extends NoticesTest {
    @BeforeEach
    void useItToo() {
      conf.putAll(PostgresServiceTest.this.conf);
    }
  }

  @AfterAll
  static void stopPostgres() {
    postgres.close();
  }
}
