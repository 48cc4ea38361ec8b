package dev.calve.service.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.calve.core.CalveException;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.table.TableName;
import dev.calve.service.config.ServiceSettings;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** H2 or PostgreSQL. All statements of a thread inside {@link #atomically} are one transaction. */
public final class Database implements AutoCloseable {
  private static final int H2_ALREADY_OPEN = 90_020;

  private final HikariDataSource pool;
  private final Jdbi jdbi;
  private final boolean embedded;

  private Database(HikariDataSource pool, boolean embedded) {
    this.pool = pool;
    this.jdbi = Jdbi.create(pool);
    this.embedded = embedded;
    jdbi.registerColumnMapper(
        Instant.class,
        (row, column, unused) ->
            row.getObject(column) == null ? null : Instant.ofEpochMilli(row.getLong(column)));
  }

  /** Connects, and brings the schema up to date. */
  public static Database open(ServiceSettings settings) {
    Database database =
        new Database(connect(settings), settings.find(CalveSettings.DATABASE_URL).isEmpty());
    try {
      database.migrate();
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private static HikariDataSource connect(ServiceSettings settings) {
    String url = settings.find(CalveSettings.DATABASE_URL).orElse(null);
    HikariConfig config = new HikariConfig();
    config.setMaximumPoolSize(12);
    config.setMinimumIdle(2);
    config.setConnectionTimeout(5_000);
    if (url == null) {
      if (settings.dataDir().toString().contains(";")) {
        throw CalveException.usage("The data folder's path must not contain a semicolon.");
      }
      config.setDriverClassName("org.h2.Driver");
      // async: an interrupt would close an ordinary file channel for every thread.
      config.setJdbcUrl(
          "jdbc:h2:async:%s;MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DB_CLOSE_ON_EXIT=FALSE"
                  .formatted(settings.dataDir().resolve("calve"))
              + ";LOCK_TIMEOUT=30000;QUERY_CACHE_SIZE=64;TRACE_LEVEL_FILE=0");
    } else if (url.startsWith("jdbc:postgresql:")) {
      config.setDriverClassName("org.postgresql.Driver");
      config.setJdbcUrl(url);
      config.setUsername(settings.find(CalveSettings.DATABASE_USER).orElse(null));
      config.setPassword(settings.find(CalveSettings.DATABASE_PASSWORD).orElse(null));
      config.addDataSourceProperty("socketTimeout", "120");
      // A replica that hangs inside a transaction must not hold its row locks for ever.
      config.setConnectionInitSql("SET idle_in_transaction_session_timeout = '60s'");
    } else {
      throw CalveException.usage(
          CalveSettings.DATABASE_URL + " must begin with jdbc:postgresql://.");
    }
    try {
      return new HikariDataSource(config);
    } catch (RuntimeException e) {
      if (e.getCause() instanceof SQLException cause && cause.getErrorCode() == H2_ALREADY_OPEN) {
        throw CalveException.failed(
            "Another service uses %s. Give each its own --data-dir, or share PostgreSQL."
                .formatted(settings.dataDir()));
      }
      throw CalveException.unavailable(
          "The database cannot be opened: "
              + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
          e);
    }
  }

  private void migrate() {
    Flyway flyway =
        Flyway.configure(Database.class.getClassLoader())
            .dataSource(pool)
            .failOnMissingLocations(true)
            .load();
    if (Arrays.stream(flyway.info().all()).anyMatch(step -> !step.getState().isResolved())) {
      throw CalveException.failed("The database was written by a newer calve. Upgrade this one.");
    }
    flyway.migrate();
  }

  /** Whether this process is the only one that can use the database. */
  public boolean embedded() {
    return embedded;
  }

  public boolean answers() {
    try {
      return number("SELECT COUNT(*) FROM control WHERE name = 'cutovers'") > 0;
    } catch (RuntimeException e) {
      return false;
    }
  }

  public void atomically(Runnable work) {
    jdbi.useTransaction(handle -> work.run());
  }

  /** Makes what was committed survive a kill. H2 otherwise writes it a moment later. */
  public void flush() {
    if (embedded) {
      update("CHECKPOINT");
    }
  }

  public int update(String sql, @Nullable Object... arguments) {
    return jdbi.withHandle(handle -> handle.execute(sql, storable(arguments)));
  }

  /** Runs a statement once for each item, and returns how many rows each run changed. */
  public <T> int[] batch(String sql, Collection<T> items, Function<T, List<?>> arguments) {
    if (items.isEmpty()) {
      return new int[0];
    }
    return jdbi.withHandle(
        handle -> {
          try (PreparedBatch batch = handle.prepareBatch(sql)) {
            items.forEach(item -> batch.add(storable(arguments.apply(item).toArray())));
            return batch.execute();
          }
        });
  }

  /** Rows as records whose components are named like the columns, or as single values. */
  public <T> List<T> list(Class<T> type, String sql, @Nullable Object... arguments) {
    return jdbi.withHandle(
        handle -> {
          try (Query query = handle.select(sql, storable(arguments))) {
            return (type.isRecord() ? query.map(ConstructorMapper.of(type)) : query.mapTo(type))
                .list();
          }
        });
  }

  public <T> Optional<T> find(Class<T> type, String sql, @Nullable Object... arguments) {
    return list(type, sql, arguments).stream().filter(Objects::nonNull).findFirst();
  }

  /** The one number that a query gives; 0 for none. */
  public long number(String sql, @Nullable Object... arguments) {
    return find(Long.class, sql, arguments).orElse(0L);
  }

  private static Object[] storable(@Nullable Object[] arguments) {
    return Arrays.stream(arguments).map(Database::storable).toArray();
  }

  private static @Nullable Object storable(@Nullable Object argument) {
    if (argument instanceof Instant time) {
      return time.toEpochMilli();
    }
    if (argument instanceof String || argument instanceof TableName) {
      // PostgreSQL's text cannot hold a NUL.
      return argument.toString().replace('\0', '\uFFFD');
    }
    return argument;
  }

  @Override
  public void close() {
    pool.close();
  }
}
