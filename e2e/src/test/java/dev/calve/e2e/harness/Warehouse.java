package dev.calve.e2e.harness;

import dev.calve.engine.api.Engine;
import dev.calve.sandbox.spark.Rows;
import dev.calve.sandbox.spark.Session;
import java.util.function.Function;

/**
 * A database in some catalog and on some storage, with an engine and a stock Spark that work on it.
 *
 * @param folder where its tables lie by default, with a scheme
 * @param spark runs one statement
 */
public record Warehouse(
    String database, String folder, Engine engine, Function<String, Rows> spark) {
  /** A new database on the shared metastore. */
  public static Warehouse onLake(String name) {
    Database database = Lake.database(name);
    return new Warehouse(
        database.name(), "file:" + database.folder(), Lake.engine(), Warehouse::onSharedSpark);
  }

  /** Iceberg's session catalog would drop a managed Hive table without its files. */
  public static Rows onSharedSpark(String statement) {
    try (Session session =
        statement.startsWith("DROP TABLE") ? Lake.spark().hiveSession() : Lake.spark().session()) {
      return session.sql(statement);
    }
  }

  public SqlTable table(String name) {
    return new SqlTable(this, name);
  }
}
