package dev.calve.service.store;

import dev.calve.core.CalveException;
import java.util.List;
import java.util.Optional;

/** Named values that all replicas share, and that outlast a restart. */
public record SharedValues(Database database) {

  public Optional<String> get(String name) {
    return database.find(String.class, "SELECT setting FROM control WHERE name = ?", name);
  }

  List<String> startingWith(String prefix) {
    return database.list(
        String.class, "SELECT setting FROM control WHERE name LIKE ?", prefix + "%");
  }

  public void set(String name, String value) {
    database.update("INSERT INTO control VALUES (?, ?) ON CONFLICT DO NOTHING", name, value);
    database.update("UPDATE control SET setting = ? WHERE name = ?", value, name);
  }

  void remove(String name) {
    database.update("DELETE FROM control WHERE name = ?", name);
  }

  /** Refuses a database that holds another catalog's tables. */
  public void claimForCatalog(String catalogName) {
    database.update(
        "INSERT INTO control VALUES ('catalog', ?) ON CONFLICT DO NOTHING", catalogName);
    String owner = get("catalog").orElseThrow();
    if (!owner.equals(catalogName)) {
      throw CalveException.usage(
          "The database belongs to the catalog '%s'. Give '%s' a data folder or database of its own."
              .formatted(owner, catalogName));
    }
  }
}
