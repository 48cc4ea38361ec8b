package dev.calve.extension;

import static java.util.Objects.requireNonNull;

import dev.calve.extension.statements.SaveAlias;
import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.KeysLastTable;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.spark.SparkSessionCatalog;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.ViewCatalog;
import org.jspecify.annotations.Nullable;

/** Iceberg's session catalog, for a warehouse whose tables change their format while jobs run. */
public final class CalveSessionCatalog<
        T extends TableCatalog & FunctionCatalog & SupportsNamespaces & ViewCatalog>
    extends SparkSessionCatalog<T> {
  private @Nullable TableCatalog hive;

  @Override
  public void setDelegateCatalog(CatalogPlugin delegate) {
    super.setDelegateCatalog(delegate);
    hive = (TableCatalog) delegate;
  }

  @Override
  public org.apache.spark.sql.connector.catalog.Table loadTable(Identifier identifier)
      throws NoSuchTableException {
    Identifier real = SaveAlias.real(identifier);
    org.apache.spark.sql.connector.catalog.Table table = super.loadTable(real);
    if (!ConvertedTable.is(table)) {
      return table;
    }
    // After a rollback, neither this table nor the Hive relation from before it may be answered
    // from a cache.
    invalidateTable(real);
    return new KeysLastTable(((SparkTable) table).table());
  }

  /** Iceberg's catalog would drop a Hive table too, but leave a managed one's folder. */
  @Override
  public boolean dropTable(Identifier identifier) {
    return isIceberg(identifier)
        ? super.dropTable(identifier)
        : requireNonNull(hive).dropTable(identifier);
  }

  @Override
  public boolean purgeTable(Identifier identifier) {
    return isIceberg(identifier)
        ? super.purgeTable(identifier)
        : requireNonNull(hive).purgeTable(identifier);
  }

  private boolean isIceberg(Identifier identifier) {
    return icebergCatalog().tableExists(Spark3Util.identifierToTableIdentifier(identifier));
  }

  boolean isConverted(Identifier identifier) {
    try {
      return isIceberg(identifier) && ConvertedTable.is(loadTable(identifier));
    } catch (NoSuchTableException justDropped) {
      return false;
    }
  }
}
