package dev.calve.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.Pointer;
import dev.calve.catalog.commit.Versions;
import dev.calve.core.Json;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import dev.calve.storage.StoredFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every catalog must do. Subclasses set tables up through the catalog's own client. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class CatalogContract {
  protected final Storage storage = Storages.open(Map.of(), Map.of());
  protected Catalog catalog;
  protected Path warehouse;

  protected abstract void create(HiveTable table, List<Partition> partitions) throws Exception;

  /** Sets a parameter as another client would. */
  protected abstract void set(TableName name, String key, String value) throws Exception;

  /** Renames an entry as another client would. */
  protected abstract void rename(TableName from, TableName to) throws Exception;

  /** Returns the number of faults that are yet to happen. */
  protected abstract AtomicInteger inject(Fault fault, int times);

  protected Entry entry(TableName name) {
    return catalog.find(name).orElseThrow();
  }

  protected Entry newHive(String... days) throws Exception {
    HiveTable table = Samples.hive(warehouse);
    List<Partition> partitions = Stream.of(days).map(day -> Samples.partition(table, day)).toList();
    create(table, partitions);
    partitions.forEach(partition -> storage.write(partition.location() + "/data", new byte[] {1}));
    return entry(table.name());
  }

  protected TableMetadata convert(Entry hive) {
    TableMetadata staged = Samples.stage(storage, hive.table());
    catalog.cutOver(hive, staged, Samples.MARKS);
    return staged;
  }

  protected Table iceberg(TableName name) {
    return new BaseTable(catalog.operations(name), name.toString());
  }

  protected String pointer(TableName name) {
    return entry(name).table().properties().get("metadata_location");
  }

  @Test
  void aViewIsListedAndAlteredUnlessItHasChanged() throws Exception {
    TableName name = Samples.newName();
    create(
        new HiveTable(
            name,
            "VIRTUAL_VIEW",
            false,
            "billing",
            "",
            Samples.LAYOUT,
            List.of(),
            Map.of("comment", "Orders")),
        List.of());
    TableName table = newHive().table().name();
    List<View> listed = new ArrayList<>();
    catalog.views(listed::addAll);
    View view = catalog.findView(name).orElseThrow();
    assertThat(listed).contains(view).noneMatch(other -> other.name().equals(table));
    assertThat(catalog.findView(table)).isEmpty();
    List<Column> columns = List.of(new Column("sizes", "array<int>", null));
    View wanted =
        new View(
            view.entry().withColumns(columns), view.originalText(), "SELECT 1", view.created());

    catalog.alterView(view, wanted);

    assertThat(Versions.same(catalog.findView(name).orElseThrow(), wanted)).isTrue();
    assertThatThrownBy(() -> catalog.alterView(view, view))
        .isInstanceOf(CommitFailedException.class);
  }

  @Test
  void aHiveTableIsAlteredUnlessItHasChanged() throws Exception {
    Entry hive = newHive("d1");
    TableName name = hive.table().name();
    List<Column> columns =
        List.of(new Column("id", "bigint", null), new Column("tiny", "array<int>", null));
    HiveTable wanted =
        hive.table().withColumns(columns).withProperties(Map.of("comment", "Orders", "a", "b"));

    catalog.alter(hive, wanted);

    assertThat(entry(name).table().layout().columns()).isEqualTo(columns);
    assertThat(Versions.altered(entry(name).table(), wanted)).isTrue();
    assertThat(Samples.partitions(catalog, name)).hasSize(1);
    assertThatThrownBy(() -> catalog.alter(hive, hive.table()))
        .isInstanceOf(CommitFailedException.class);
  }

  protected long sourceFiles(Entry hive) {
    List<StoredFile> files = new ArrayList<>();
    storage.walk(hive.table().location(), files::add);
    return files.stream().filter(file -> !file.folder()).count();
  }

  @Test
  void readsWhatIsThereAndNothingElse() throws Exception {
    HiveTable table = newHive("a/b=c%41 ü", Partition.NULL_VALUE).table();

    assertThat(catalog.databases()).contains(Samples.DATABASE);
    assertThat(catalog.tables("SHOP")).contains(table.name());
    assertThat(table.layout()).isEqualTo(Samples.LAYOUT);
    assertThat(table.owner()).isEqualTo("billing");
    assertThat(table.managed()).isTrue();
    assertThat(Samples.partitions(catalog, table.name()))
        .extracting(partition -> partition.values().get(0), Partition::layout)
        .containsExactlyInAnyOrder(
            tuple("a/b=c%41 ü", Samples.LAYOUT), tuple(Partition.NULL_VALUE, Samples.LAYOUT));
    assertThat(catalog.tables("nowhere")).isEmpty();
    assertThat(catalog.find(new TableName("nowhere", "t"))).isEmpty();
    assertThat(catalog.find(Samples.newName())).isEmpty();
  }

  @Test
  void theCutOverFencesAndKeepsWhatIsTheUsers() throws Exception {
    Entry hive = newHive("1");

    TableMetadata staged = convert(hive);

    HiveTable table = entry(hive.table().name()).table();
    assertThat(table.iceberg()).isTrue();
    assertThat(table.managed()).isFalse();
    assertThat(table.type()).isEqualTo("EXTERNAL_TABLE");
    assertThat(table.owner()).isEqualTo("billing");
    assertThat(table.location()).isEqualTo(staged.location());
    assertThat(table.layout().serde()).doesNotContain("Parquet");
    assertThat(table.layout().columns())
        .extracting(Column::type)
        .startsWith("bigint", "int", "string", "array<int>", "timestamp");
    assertThat(table.properties())
        .containsEntry("metadata_location", staged.metadataFileLocation())
        .containsEntry("spark.sql.sources.provider", "iceberg")
        .containsEntry("comment", "Orders")
        .containsEntry("team", "red")
        .containsAllEntriesOf(Samples.MARKS)
        .doesNotContainKeys("spark.sql.sources.schema", "numRows", "TRANSLATED_TO_EXTERNAL");
    assertThat(sourceFiles(hive)).isEqualTo(1);
  }

  @Test
  void aChangedDefinitionStopsTheCutOverButStatisticsDoNot() throws Exception {
    Entry changed = newHive();
    Entry inserted = newHive();
    set(changed.table().name(), "team", "blue");
    set(inserted.table().name(), "numRows", "8");

    assertThatThrownBy(() -> convert(changed)).isInstanceOf(CommitFailedException.class);
    convert(inserted);

    assertThat(entry(changed.table().name()).table().iceberg()).isFalse();
    assertThat(entry(inserted.table().name()).table().iceberg()).isTrue();
  }

  @Test
  void oneOfTwoRacingCutOversWins() throws Exception {
    Entry hive = newHive();
    Callable<Optional<String>> attempt =
        () -> {
          try {
            return Optional.of(convert(hive).metadataFileLocation());
          } catch (CommitFailedException lost) {
            return Optional.empty();
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(2);
    List<String> winners = new ArrayList<>();
    for (Future<Optional<String>> outcome : threads.invokeAll(List.of(attempt, attempt))) {
      outcome.get().ifPresent(winners::add);
    }
    threads.shutdown();

    assertThat(winners).containsExactly(pointer(hive.table().name()));
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void aBrokenConnectionEndsLikeACleanRun(Fault fault) throws Exception {
    Entry hive = newHive("1");
    TableName name = hive.table().name();

    AtomicInteger left = inject(fault, 1);
    TableMetadata staged = convert(hive);
    assertThat(left).hasValue(0);
    assertThat(pointer(name)).isEqualTo(staged.metadataFileLocation());

    left = inject(fault, 1);
    iceberg(name).updateProperties().set("a", "b").commit();
    assertThat(left).hasValue(0);
    assertThat(catalog.operations(name).current().previousFiles()).hasSize(1);

    left = inject(fault, 1);
    catalog.rollBack(entry(name), hive, hive.table());
    assertThat(left).hasValue(0);
    assertThat(entry(name).version()).isEqualTo(hive.version());
  }

  @Test
  void anUpdateThatIsNeverAnsweredHasAnUnknownOutcome() throws Exception {
    Entry hive = newHive();
    AtomicInteger left = inject(Fault.REQUEST_LOST, 100);
    try {
      assertThatThrownBy(() -> convert(hive)).isInstanceOf(CommitStateUnknownException.class);
    } finally {
      left.set(0);
    }
  }

  @Test
  void commitsKeepTheFenceAndMayReorderColumns() throws Exception {
    Entry hive = newHive();
    TableName name = hive.table().name();
    convert(hive);
    set(name, "spark.sql.sources.provider", "parquet");

    iceberg(name)
        .updateSchema()
        .deleteColumn("id")
        .moveFirst("seen")
        .addColumn("note", Types.DoubleType.get())
        .commit();
    iceberg(name).updateProperties().set("calve.record", "file:/records/2").commit();

    HiveTable table = entry(name).table();
    assertThat(table.layout().columns())
        .extracting(Column::name)
        .startsWith("seen", "tiny", "code", "sizes", "day", "note");
    assertThat(table.properties())
        .containsEntry("spark.sql.sources.provider", "iceberg")
        .containsEntry("calve.record", "file:/records/2")
        .containsKey("previous_metadata_location");
    assertThat(table.owner()).isEqualTo("billing");
  }

  @Test
  void aStaleCommitFailsAndLeavesNoFile() throws Exception {
    Entry hive = newHive();
    TableName name = hive.table().name();
    TableMetadata staged = convert(hive);
    TableOperations stale = catalog.operations(name);
    TableMetadata base = stale.current();
    iceberg(name).updateProperties().set("a", "first").commit();

    assertThatThrownBy(
            () ->
                stale.commit(
                    base,
                    TableMetadata.buildFrom(base).setProperties(Map.of("a", "second")).build()))
        .isInstanceOf(CommitFailedException.class);

    assertThat(iceberg(name).properties()).containsEntry("a", "first");
    assertThat(storage.children(staged.location() + "/metadata")).hasSize(2);
  }

  @Test
  void theWayBackRestoresTheEntryWithOtherPartitions() throws Exception {
    Entry hive = newHive("kept", "moved", "gone/%41=");
    HiveTable table = hive.table();
    convert(hive);
    Entry stale = entry(table.name());
    iceberg(table.name()).updateSchema().deleteColumn("id").commit();
    List<Partition> wanted =
        List.of(
            Samples.partition(table, "kept"),
            new Partition(
                List.of("moved"), table.location() + "/elsewhere", Samples.LAYOUT, Map.of()),
            Samples.partition(table, "new"));
    Entry stored = Json.read(Json.text(hive), Entry.class);

    catalog.replacePartitions(entry(stored.table().name()), stored, List.of(wanted));
    assertThat(iceberg(table.name()).schema().columns()).hasSize(5);
    assertThatThrownBy(() -> catalog.rollBack(stale, stored, table))
        .isInstanceOf(CommitFailedException.class);
    catalog.rollBack(entry(table.name()), stored, table);

    assertThat(entry(table.name()).table()).isEqualTo(table);
    assertThat(Samples.partitions(catalog, table.name()))
        .extracting(Partition::location)
        .containsExactlyInAnyOrderElementsOf(wanted.stream().map(Partition::location).toList());
    assertThat(sourceFiles(hive)).isEqualTo(3);
  }

  @Test
  void givingUpThePartitionsSparesTheirFiles() throws Exception {
    Entry hive = newHive(IntStream.range(0, 30).mapToObj(Integer::toString).toArray(String[]::new));
    TableName name = hive.table().name();
    convert(hive);
    HiveTable converted = entry(name).table();

    catalog.replacePartitions(entry(hive.table().name()), hive, List.of());

    assertThat(Samples.partitions(catalog, name)).isEmpty();
    assertThat(entry(name).table()).isEqualTo(converted);
    assertThat(sourceFiles(hive)).isEqualTo(30);
  }

  /** Renames a converted table, and gives its old name to a new Hive table with one partition. */
  protected TableName renameAndReuse(Entry hive) throws Exception {
    TableName renamed = Samples.newName();
    rename(hive.table().name(), renamed);
    HiveTable successor =
        Samples.at(
            hive.table(), hive.table().name(), hive.table().location() + "-2", Samples.LAYOUT);
    create(successor, List.of(Samples.partition(successor, "successor")));
    return renamed;
  }

  protected List<String> days(TableName name) {
    return Samples.partitions(catalog, name).stream()
        .map(row -> row.values().get(0))
        .sorted()
        .toList();
  }

  @Test
  void finalizingARenamedTableSparesTheOneThatTookItsName() throws Exception {
    Entry hive = newHive("1", "2");
    convert(hive);
    TableName renamed = renameAndReuse(hive);

    catalog.replacePartitions(entry(renamed), hive, List.of());

    assertThat(days(renamed)).isEmpty();
    assertThat(days(hive.table().name())).containsExactly("successor");
  }

  @Test
  void aRenamedTableGoesBackUnderItsNewName() throws Exception {
    Entry hive = newHive("1", "2");
    convert(hive);
    TableName renamed = renameAndReuse(hive);
    Entry successor = entry(hive.table().name());
    HiveTable definition =
        Samples.at(hive.table(), renamed, hive.table().location(), Samples.LAYOUT);

    Entry expected = entry(renamed);
    catalog.replacePartitions(
        expected, hive, List.of(List.of(Samples.partition(hive.table(), "2"))));
    catalog.rollBack(expected, hive, definition);

    assertThat(entry(renamed).table()).isEqualTo(definition);
    assertThat(days(renamed)).containsExactly("2");
    assertThat(entry(hive.table().name())).isEqualTo(successor);
    assertThat(days(hive.table().name())).containsExactly("successor");
    assertThat(sourceFiles(hive)).isEqualTo(2);
  }

  @Test
  void theSlowerOfTwoRollbacksLeavesTheHiveTableAlone() throws Exception {
    Entry hive = newHive("1");
    TableName name = hive.table().name();
    convert(hive);
    Entry expected = entry(name);
    catalog.replacePartitions(
        expected, hive, List.of(List.of(Samples.partition(hive.table(), "1"))));
    catalog.rollBack(expected, hive, hive.table());

    assertThatThrownBy(() -> catalog.replacePartitions(expected, hive, List.of()))
        .isInstanceOf(CommitFailedException.class);
    assertThatThrownBy(() -> catalog.rollBack(expected, hive, hive.table()))
        .isInstanceOf(CommitFailedException.class);

    assertThat(entry(name).table()).isEqualTo(hive.table());
    assertThat(days(name)).containsExactly("1");
  }

  @Test
  void replacingPartitionsStopsOnceThePointerHasMoved() throws Exception {
    Entry hive = newHive("old");
    TableName name = hive.table().name();
    convert(hive);
    String next = Samples.stage(storage, hive.table()).metadataFileLocation();
    Iterable<List<Partition>> pages =
        () ->
            Stream.of("first", "second")
                .map(
                    day -> {
                      if (day.equals("second")) {
                        assertThatCode(() -> set(name, "metadata_location", next))
                            .doesNotThrowAnyException();
                      }
                      return List.of(Samples.partition(hive.table(), day));
                    })
                .iterator();

    assertThatThrownBy(() -> catalog.replacePartitions(entry(name), hive, pages))
        .isInstanceOf(CommitFailedException.class);

    assertThat(days(name)).contains("old").doesNotContain("second");
  }

  @Test
  void relocatingChangesOnlyLocationsAndMovesNoFile() throws Exception {
    TableName name = newHive("a/b", "stays").table().name();
    Entry hive = entry(name);
    List<Partition> before = Samples.partitions(catalog, name);
    String folder = hive.table().location() + "-new";
    Layout other =
        new Layout(List.of(), "", "", "", Map.of("path", folder, "ignored", "x"), List.of());
    Layout withPath =
        new Layout(
            Samples.LAYOUT.columns(),
            Samples.LAYOUT.inputFormat(),
            Samples.LAYOUT.outputFormat(),
            Samples.LAYOUT.serde(),
            Map.of("serialization.format", "1", "path", folder),
            List.of());
    set(name, "numRows", "8");
    HiveTable current = entry(name).table();

    catalog.relocatePartitions(
        hive,
        Stream.of("a/b", "dropped")
            .map(day -> new Partition(List.of(day), folder + "/p", other, Map.of("ignored", "x")))
            .toList());
    catalog.relocate(hive, Samples.at(hive.table(), name, folder, other));

    assertThat(entry(name).table()).isEqualTo(Samples.at(current, name, folder, withPath));
    assertThat(Samples.partitions(catalog, name))
        .containsExactlyInAnyOrderElementsOf(
            before.stream()
                .map(
                    row ->
                        row.values().contains("stays")
                            ? row
                            : new Partition(
                                row.values(), folder + "/p", withPath, row.properties()))
                .toList());
    assertThat(sourceFiles(hive)).isEqualTo(2);
  }

  @Test
  void aChangedDefinitionStopsARelocation() throws Exception {
    Entry hive = newHive("1");
    TableName name = hive.table().name();
    String folder = hive.table().location() + "-new";
    set(name, "team", "blue");

    assertThatThrownBy(
            () -> catalog.relocate(hive, Samples.at(hive.table(), name, folder, Samples.LAYOUT)))
        .isInstanceOf(CommitFailedException.class);
    assertThatThrownBy(
            () ->
                catalog.relocatePartitions(
                    hive, List.of(new Partition(List.of("1"), folder, Samples.LAYOUT, Map.of()))))
        .isInstanceOf(CommitFailedException.class);

    assertThat(entry(name).table().location()).isEqualTo(hive.table().location());
    assertThat(Samples.partitions(catalog, name))
        .extracting(Partition::location)
        .containsExactly(Samples.partition(hive.table(), "1").location());
  }

  @Test
  void aCommitWithTheFencePropertiesMendsTheFence() throws Exception {
    Entry hive = newHive();
    TableName name = hive.table().name();
    convert(hive);
    assertThat(catalog.fenced(entry(name))).isTrue();
    set(name, "spark.sql.sources.provider", "parquet");
    assertThat(catalog.fenced(entry(name))).isFalse();
    iceberg(name).updateProperties().set("engine.hive.enabled", "false").commit();

    UpdateProperties update = iceberg(name).updateProperties().set("a", "b");
    catalog.fenceProperties().forEach(update::set);
    update.commit();

    assertThat(catalog.fenced(entry(name))).isTrue();
  }

  @Test
  void registersOnlyUnderAFreeName() throws Exception {
    Entry hive = newHive("1");
    TableMetadata staged = Samples.stage(storage, hive.table());
    TableName name = Samples.newName();

    assertThatThrownBy(() -> catalog.register(hive.table().name(), null, staged, Map.of()))
        .isInstanceOf(CommitFailedException.class);
    catalog.register(name, "billing", staged, Samples.MARKS);
    assertThat(entry(name).table().owner()).isEqualTo("billing");
    assertThat(iceberg(name).location()).isEqualTo(staged.location());

    catalog.unregister(name);
    catalog.unregister(name);
    assertThat(catalog.operations(name).current()).isNull();
    assertThat(storage.stat(staged.metadataFileLocation())).isPresent();
  }

  @Test
  void aDroppedEntryCanBeMadeAgain() throws Exception {
    Entry hive = newHive("1");
    TableName name = hive.table().name();
    assertThatThrownBy(() -> catalog.recreate(hive, hive.table()))
        .isInstanceOf(CommitFailedException.class);
    catalog.unregister(name);

    catalog.recreate(hive, hive.table());
    catalog.replacePartitions(
        entry(hive.table().name()), hive, List.of(List.of(Samples.partition(hive.table(), "1"))));

    assertThat(entry(name).table().layout()).isEqualTo(Samples.LAYOUT);
    assertThat(Samples.partitions(catalog, name)).hasSize(1);
    assertThat(sourceFiles(hive)).isEqualTo(1);
  }

  /** The steps by which an entry comes to point to another catalog, and back. */
  @Test
  void anEntryGivesUpItsMetadataFileOnlyOnce() throws Exception {
    Entry hive = newHive("1");
    TableName name = hive.table().name();
    convert(hive);
    Entry converted = entry(name);
    TableOperations writer = catalog.operations(converted.table());
    TableMetadata base = writer.current();

    catalog.changeParameters(
        converted,
        parameters -> {
          parameters.putAll(
              Map.of(Pointer.TARGET, "http://rest", Pointer.CURRENT, Pointer.NOWHERE));
          return parameters;
        });
    catalog.changeParameters(
        entry(name),
        parameters -> {
          parameters.remove(Pointer.CURRENT);
          return parameters;
        });
    catalog.replacePartitions(
        entry(name), hive, List.of(List.of(Samples.partition(hive.table(), "2"))));
    catalog.replacePartitions(entry(name), hive, List.of());

    assertThat(entry(name).table().properties())
        .containsKey(Pointer.TARGET)
        .doesNotContainKey(Pointer.CURRENT);
    assertThatThrownBy(
            () ->
                writer.commit(
                    base, TableMetadata.buildFrom(base).setProperties(Map.of("a", "b")).build()))
        .isInstanceOf(CommitFailedException.class);
    assertThatThrownBy(() -> catalog.changeParameters(converted, parameters -> parameters))
        .isInstanceOf(CommitFailedException.class);
  }
}
