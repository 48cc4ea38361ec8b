package dev.calve.catalog.metastore;

import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.CalveException;
import dev.calve.core.table.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/**
 * The cut-over by two renames, which leaves an entry without partition keys, as Hive's own engine
 * needs. The Hive entry stays aside, external and fenced, until its partitions are given up.
 *
 * <p>Both side names exist without the real one only between the two renames, in either direction.
 * Whoever finds that state gives the name to the Iceberg entry.
 */
record RenameSwap(Tables tables) {
  private static final String HIVE = "__calve_hive";
  private static final String ICEBERG = "__calve_iceberg";
  private static final String MARK = "calve.hive-entry";

  static TableName hiveSide(TableName name) {
    return new TableName(name.database(), name.table() + HIVE);
  }

  private static TableName icebergSide(TableName name) {
    return new TableName(name.database(), name.table() + ICEBERG);
  }

  static boolean swapped(Table table) {
    return Pointer.iceberg(table.getParameters())
        && table.getParameters().containsKey(MARK)
        && table.getPartitionKeysSize() == 0;
  }

  /** A listing without the side names, and with the names that are between two renames. */
  static List<String> visible(List<String> names) {
    Set<String> all = new HashSet<>(names);
    Set<String> visible = new TreeSet<>();
    for (String name : names) {
      if (name.endsWith(ICEBERG)) {
        String real = name.substring(0, name.length() - ICEBERG.length());
        if (all.contains(real + HIVE)) {
          visible.add(real);
        }
      } else if (!name.endsWith(HIVE)) {
        visible.add(name);
      }
    }
    return List.copyOf(visible);
  }

  boolean interrupted(TableName name) {
    return tables.get(icebergSide(name)).isPresent()
        && tables.get(hiveSide(name)).isPresent()
        && tables.get(name).isEmpty();
  }

  /** Needs the table's lock, as the methods below do. */
  void mend(TableName name) {
    if (interrupted(name)) {
      move(icebergSide(name), name, UnaryOperator.identity());
    }
  }

  void forward(Table hive, Table converted) {
    TableName name = Definitions.name(hive);
    if (tables.get(hiveSide(name)).isPresent()) {
      throw CalveException.failed(
          "%s is left from an earlier table of this name. Drop it, which deletes no file, and try again."
              .formatted(hiveSide(name)));
    }
    Table iceberg = named(converted, icebergSide(name));
    iceberg.setPartitionKeys(new ArrayList<>());
    iceberg.putToParameters(MARK, hiveSide(name).toString());
    tables.drop(icebergSide(name));
    tables.create(iceberg);
    // Renaming a managed table would move its files.
    tables.alter(name, external(hive));
    try {
      move(name, hiveSide(name), RenameSwap::fenced);
    } catch (CalveException | CommitFailedException refused) {
      tables.drop(icebergSide(name));
      tables.get(name).ifPresent(still -> tables.alter(name, hive));
      throw refused;
    }
    finish(() -> move(icebergSide(name), name, UnaryOperator.identity()));
  }

  void back(Table hive) {
    TableName name = Definitions.name(hive);
    Table aside = named(fenced(hive), hiveSide(name));
    Table current = hiveSide(name, hive);
    Tables.bridge(current, aside).ifPresent(bridge -> tables.alter(hiveSide(name), bridge));
    tables.alter(hiveSide(name), aside);
    tables.drop(icebergSide(name));
    move(name, icebergSide(name), UnaryOperator.identity());
    try {
      move(hiveSide(name), name, side -> hive);
    } catch (CalveException | CommitFailedException refused) {
      finish(() -> mend(name));
      throw refused;
    }
    tables.drop(icebergSide(name));
  }

  /** The entry that holds the partitions, made anew from the original if it was dropped. */
  Table hiveSide(TableName name, Table original) {
    Table aside = named(fenced(original), hiveSide(name));
    return tables
        .get(hiveSide(name))
        .orElseGet(
            () -> {
              tables.create(aside);
              return aside;
            });
  }

  /** With the name missing, a refusal does not mean that nothing changed. */
  private static void finish(Runnable rename) {
    try {
      rename.run();
    } catch (CalveException | CommitFailedException e) {
      throw new CommitStateUnknownException(e);
    }
  }

  private void move(TableName from, TableName to, UnaryOperator<Table> change) {
    new GuardedUpdate<Table>(
            to, () -> tables.get(to), arrived -> tables.get(from).isEmpty(), Optional::isEmpty)
        .create(
            () -> {
              Table table =
                  tables
                      .get(from)
                      .orElseThrow(
                          () ->
                              CalveException.notFound(
                                  "There is no table %s any more.".formatted(from)));
              tables.alter(from, named(change.apply(table), to));
            });
  }

  private static Table named(Table table, TableName name) {
    Table copy = table.deepCopy();
    copy.setTableName(name.table());
    copy.unsetId();
    return copy;
  }

  private static Table external(Table table) {
    Table copy = table.deepCopy();
    copy.setTableType(Parameters.EXTERNAL_TABLE);
    copy.setParameters(Parameters.external(table.getParameters()));
    return copy;
  }

  private static Table fenced(Table table) {
    Table copy = external(table);
    copy.setParameters(IcebergEntries.fence(table.getParameters(), Map.of("calve.skip", "true")));
    return copy;
  }
}
