package dev.calve.engine.cutover;

import dev.calve.catalog.Catalog;
import dev.calve.engine.record.Marks;
import java.time.Instant;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;

/** What keeps old clients, and Iceberg's own maintenance, off a converted table's files. */
public final class Guards {
  private Guards() {}

  public static boolean unfenced(Converted table) {
    Map<String, String> parameters = table.entry().table().properties();
    boolean handler =
        table.work().catalog().kind() == Catalog.Kind.GLUE
            || parameters.containsKey("storage_handler");
    return !handler || !"iceberg".equalsIgnoreCase(parameters.get("spark.sql.sources.provider"));
  }

  public static boolean gcEnabled(Converted table) {
    return table.metadata().propertyAsBoolean(TableProperties.GC_ENABLED, true);
  }

  /** Any commit of calve's own to a converted table fences its entry again. */
  public static void raise(Converted table) {
    UpdateProperties guards =
        new BaseTable(table.operations(), table.work().table().toString())
            .updateProperties()
            .set(TableProperties.GC_ENABLED, "false")
            .set(Marks.REFENCED, Instant.now().toString());
    if (table.work().catalog().kind() == Catalog.Kind.METASTORE) {
      guards.set("engine.hive.enabled", "true");
    }
    guards.commit();
  }
}
