package dev.calve.catalog;

import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.glue.GlueCatalog;
import dev.calve.catalog.metastore.MetastoreCatalog;
import dev.calve.storage.Storage;
import dev.calve.storage.StorageSettings;
import java.util.Map;

/** Opens a catalog by its address. */
public final class Catalogs {
  private Catalogs() {}

  /**
   * Contacts nothing until the catalog is used.
   *
   * @param uri {@code glue}; {@code thrift://HOST:PORT}, or several with commas; or {@code hive}
   *     for those in {@code hive-site.xml}
   */
  public static Catalog open(
      String uri, Map<String, String> conf, Map<String, String> environment, Storage storage) {
    StorageSettings settings = new StorageSettings(conf, environment);
    return uri.strip().equalsIgnoreCase("glue")
        ? new GlueCatalog(settings, storage.io())
        : new MetastoreCatalog(uri.strip(), settings, storage.io());
  }
}
