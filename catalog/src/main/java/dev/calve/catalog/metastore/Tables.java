package dev.calve.catalog.metastore;

import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;

/** Single, unguarded calls on table entries. */
record Tables(MetastoreClient metastore) {
  private static final SerialCalls ALTERS = new SerialCalls();

  /** Without this the metastore lists the table's folder at each write. */
  static EnvironmentContext withoutStatistics() {
    return new EnvironmentContext(new HashMap<>(Map.of("DO_NOT_UPDATE_STATS", "true")));
  }

  Optional<Table> get(TableName name) {
    GetTableRequest request = new GetTableRequest(name.database(), name.table());
    request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
    return metastore.repeatable(
        "read " + name,
        client -> {
          try {
            Table table = client.get_table_req(request).getTable();
            table.setParameters(Definitions.parameters(table.getParameters()));
            return Optional.of(table);
          } catch (NoSuchObjectException none) {
            return Optional.empty();
          }
        });
  }

  void create(Table table) {
    metastore.send(
        "create " + Definitions.name(table),
        client -> {
          try {
            client.create_table_with_environment_context(table, withoutStatistics());
            return true;
          } catch (AlreadyExistsException taken) {
            throw new GuardedUpdate.Overtaken(taken);
          }
        });
  }

  void alter(TableName name, Table table) {
    alter(name, table, withoutStatistics());
  }

  /**
   * Also guards against Iceberg writers that take no lock, on servers that can compare and swap.
   */
  void alterIceberg(Table current, Table table) {
    TableName name = Definitions.name(current);
    String expected = current.getParameters().get(Pointer.CURRENT);
    EnvironmentContext context = withoutStatistics();
    // The metastore compares only a parameter that is there before and after.
    if (expected != null && table.getParameters().containsKey(Pointer.CURRENT)) {
      context.putToProperties("expected_parameter_key", Pointer.CURRENT);
      context.putToProperties("expected_parameter_value", expected);
    }
    alter(name, table, context);
  }

  /**
   * Metastore 2.3's notification listener shares one decoder between threads, and fails alters that
   * overlap. So calve's own take turns, and one that meets another client's is tried again.
   */
  private void alter(TableName name, Table table, EnvironmentContext context) {
    ALTERS.make(
        () ->
            metastore.send(
                "alter " + name,
                client -> {
                  try {
                    client.alter_table_with_environment_context(
                        name.database(), name.table(), table, context);
                    return true;
                  } catch (MetaException e) {
                    String message = String.valueOf(e.getMessage());
                    if (message.contains("The table has been modified")
                        || message.contains("Event not set up correctly")) {
                      throw new GuardedUpdate.Overtaken(e);
                    }
                    throw e;
                  }
                }));
  }

  void drop(TableName name) {
    metastore.repeatable(
        "remove the entry of " + name,
        client -> {
          try {
            client.drop_table(name.database(), name.table(), /* deleteData= */ false);
            return true;
          } catch (NoSuchObjectException gone) {
            return false;
          }
        });
  }

  /**
   * The table with only its leading columns whose types agree with another's, if any disagree.
   *
   * <p>A metastore refuses to change the type at a position, but lets columns be dropped from the
   * end and appended. So any change can be made in two alters, by way of this table.
   */
  static Optional<Table> bridge(Table table, Table other) {
    List<FieldSchema> columns = table.getSd().getCols();
    List<FieldSchema> others = Objects.requireNonNullElse(other.getSd().getCols(), List.of());
    for (int i = 0; i < Math.min(table.getSd().getColsSize(), others.size()); i++) {
      if (!columns.get(i).getType().equalsIgnoreCase(others.get(i).getType())) {
        Table bridge = table.deepCopy();
        bridge.getSd().setCols(new ArrayList<>(columns.subList(0, i)));
        return Optional.of(bridge);
      }
    }
    return Optional.empty();
  }
}
