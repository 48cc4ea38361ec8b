package dev.calve.catalog.metastore;

import static dev.calve.catalog.metastore.Definitions.named;

import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.catalog.commit.Parameters;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.CalveException;
import dev.calve.core.table.Locations;
import dev.calve.core.table.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/**
 * The cut-over by two renames, which leaves an entry without partition keys, as Hive's own engine
 * needs. The Hive entry stays aside, external and fenced, until its partitions are given up. A
 * transactional one stays readable, with its write ids, until the table is finalized.
 *
 * <p>Both side names exist without the real one only between the two renames, in either direction.
 * Whoever finds that state gives the name to the Iceberg entry.
 */
record RenameSwap(Tables tables) {
  private static final String HIVE = "__calve_hive";
  private static final String ICEBERG = "__calve_iceberg";

  /** On the Iceberg entry: the Hive entry's name, which does not follow a rename. */
  private static final String HIVE_ENTRY = "calve.hive-entry";

  /** The same on both entries of one swap, since a later table may take over the names. */
  private static final String SWAP_ID = "calve.swap-id";

  static TableName hiveSide(TableName name) {
    return new TableName(name.database(), name.table() + HIVE);
  }

  private static TableName icebergSide(TableName name) {
    return new TableName(name.database(), name.table() + ICEBERG);
  }

  static boolean swapped(Table table) {
    return Pointer.iceberg(table.getParameters())
        && table.getParameters().containsKey(HIVE_ENTRY)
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
  void finishInterrupted(TableName name) {
    if (interrupted(name)) {
      move(icebergSide(name), name, UnaryOperator.identity());
    }
  }

  void forward(Table hive, Table converted) {
    TableName name = Definitions.name(hive);
    requireFree(hiveSide(name));
    Table iceberg = named(converted, icebergSide(name));
    iceberg.setPartitionKeys(new ArrayList<>());
    iceberg.putToParameters(HIVE_ENTRY, hiveSide(name).toString());
    iceberg.putToParameters(SWAP_ID, UUID.randomUUID().toString());
    tables.drop(icebergSide(name));
    tables.create(iceberg);
    // Renaming a managed table would move its files.
    tables.alter(name, external(hive));
    try {
      move(name, hiveSide(name), table -> fenced(table, iceberg));
    } catch (CalveException | CommitFailedException refused) {
      tables.drop(icebergSide(name));
      tables.get(name).ifPresent(still -> tables.alter(name, hive));
      throw refused;
    }
    // The lock has followed a transactional table to its new name, so another calve may be first.
    if (tables.get(icebergSide(name)).isPresent()) {
      finish(() -> move(icebergSide(name), name, UnaryOperator.identity()));
    }
  }

  /**
   * The entry from which a dropped converted table comes back. If its Hive entry is still aside,
   * the two belong together again, and no rename is needed.
   */
  Table rejoined(Table hive) {
    TableName side = hiveSide(Definitions.name(hive));
    Table entry = external(hive);
    entry.getParameters().keySet().removeIf(key -> key.startsWith("transactional"));
    tables
        .get(side)
        .filter(
            aside ->
                Locations.same(
                    Definitions.location(aside.getSd()), Definitions.location(hive.getSd())))
        .map(aside -> aside.getParameters().get(SWAP_ID))
        .ifPresent(
            id -> {
              entry.setPartitionKeys(new ArrayList<>());
              entry.putToParameters(HIVE_ENTRY, side.toString());
              entry.putToParameters(SWAP_ID, id);
            });
    return entry.getParameters().containsKey(SWAP_ID) || Definitions.hiveTable(hive).transactional()
        ? entry
        : hive;
  }

  void back(Table iceberg, Table hive) {
    TableName name = Definitions.name(iceberg);
    Table aside = named(fenced(hive, iceberg), hiveSide(name));
    Table current = hiveSide(iceberg, hive);
    if (!Definitions.name(current).equals(hiveSide(name))) {
      // The table was renamed. Only beside its new name is an interrupted swap found.
      requireFree(hiveSide(name));
      move(Definitions.name(current), hiveSide(name), UnaryOperator.identity());
    }
    Tables.bridge(named(current, hiveSide(name)), aside)
        .ifPresent(bridge -> tables.alter(hiveSide(name), bridge));
    tables.alter(hiveSide(name), aside);
    tables.drop(icebergSide(name));
    move(name, icebergSide(name), UnaryOperator.identity());
    try {
      move(hiveSide(name), name, side -> hive);
    } catch (CalveException | CommitFailedException refused) {
      finish(() -> finishInterrupted(name));
      throw refused;
    }
    tables.drop(icebergSide(name));
  }

  /** The entry that holds an Iceberg entry's partitions, unless it was dropped. */
  Optional<Table> findHiveSide(Table iceberg) {
    Map<String, String> parameters = iceberg.getParameters();
    String[] atSwap = parameters.getOrDefault(HIVE_ENTRY, "").split("\\.", 2);
    return Stream.of(new TableName(atSwap[0], atSwap[1]), hiveSide(Definitions.name(iceberg)))
        .distinct()
        .flatMap(name -> tables.get(name).stream())
        .filter(side -> Objects.equals(side.getParameters().get(SWAP_ID), parameters.get(SWAP_ID)))
        .findFirst();
  }

  /** The same, made anew from the original if it was dropped. */
  Table hiveSide(Table iceberg, Table original) {
    return findHiveSide(iceberg)
        .orElseGet(
            () -> {
              if (Definitions.hiveTable(original).transactional()) {
                throw CalveException.failed(
                    "%s was dropped, and with it the write ids that say which of its files count. Copy the Iceberg table's rows into a new Hive table instead."
                        .formatted(iceberg.getParameters().get(HIVE_ENTRY)));
              }
              Table side = named(fenced(original, iceberg), hiveSide(Definitions.name(iceberg)));
              requireFree(Definitions.name(side));
              tables.create(side);
              return side;
            });
  }

  private void requireFree(TableName side) {
    if (tables.get(side).isPresent()) {
      throw CalveException.failed(
          "%s belongs to an earlier table of this name. If that table was renamed, finalize it or roll it back. Otherwise drop this entry, which deletes no file. Then try again."
              .formatted(side));
    }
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

  private static Table external(Table table) {
    Table copy = table.deepCopy();
    copy.setTableType(Parameters.EXTERNAL_TABLE);
    copy.setParameters(Parameters.external(table.getParameters()));
    return copy;
  }

  private static Table fenced(Table hive, Table iceberg) {
    Table copy = external(hive);
    if (Definitions.hiveTable(hive).transactional()) {
      copy.putToParameters("calve.skip", "true");
      copy.putToParameters(Parameters.NO_COMPACTION, "true");
    } else {
      copy.setParameters(IcebergEntries.fence(hive.getParameters(), Map.of("calve.skip", "true")));
    }
    copy.getParameters().compute(SWAP_ID, (key, old) -> iceberg.getParameters().get(key));
    return copy;
  }
}
