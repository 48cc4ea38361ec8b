package dev.calve.catalog.metastore;

import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.PartitionRows;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.hadoop.hive.metastore.api.UnknownDBException;

/** A metastore's views. Listing them reads no table. */
record MetastoreViews(MetastoreClient metastore) {
  private static final String VIEW = "VIRTUAL_VIEW";
  private static final int BATCH = 200;

  void list(Consumer<List<View>> pages) {
    metastore
        .repeatable("list the views", client -> client.get_table_meta("*", "*", List.of(VIEW)))
        .stream()
        .collect(
            Collectors.groupingBy(
                TableMeta::getDbName,
                Collectors.mapping(TableMeta::getTableName, Collectors.toList())))
        .forEach(
            (database, names) ->
                PartitionRows.batches(names, BATCH)
                    .forEach(batch -> pages.accept(read(database, batch))));
  }

  private List<View> read(String database, List<String> names) {
    GetTablesRequest request = new GetTablesRequest(database);
    request.setTblNames(names);
    return metastore.repeatable(
        "read the views of " + database,
        client -> {
          try {
            return client.get_table_objects_by_name_req(request).getTables().stream()
                .map(Definitions::view)
                .toList();
          } catch (UnknownDBException dropped) {
            return List.of();
          }
        });
  }

  Optional<View> find(TableName name) {
    return new Tables(metastore)
        .get(name)
        .filter(table -> VIEW.equals(table.getTableType()))
        .map(Definitions::view);
  }

  void alter(View expected, View wanted) {
    TableName name = expected.name();
    Tables tables = new Tables(metastore);
    try (TableLock lock = TableLock.take(metastore, name)) {
      new GuardedUpdate<Table>(
              name,
              () -> tables.get(name),
              table -> Versions.same(Definitions.view(table), wanted),
              found ->
                  found
                      .filter(table -> Versions.same(Definitions.view(table), expected))
                      .isPresent())
          .alter(
              current -> {
                Table view = Definitions.restored(current, wanted.entry());
                view.setViewExpandedText(wanted.expandedText());
                lock.confirm();
                tables.alter(name, view);
              });
    }
  }
}
