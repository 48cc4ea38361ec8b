package dev.calve.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.calve.core.Json;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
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
    catalog.restore(hive, hive.table(), pointer(name));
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
    TableMetadata staged = convert(hive);
    iceberg(table.name()).updateSchema().deleteColumn("id").commit();
    List<Partition> wanted =
        List.of(
            Samples.partition(table, "kept"),
            new Partition(
                List.of("moved"), table.location() + "/elsewhere", Samples.LAYOUT, Map.of()),
            Samples.partition(table, "new"));
    Entry stored = Json.read(Json.text(hive), Entry.class);

    catalog.replacePartitions(stored, List.of(wanted));
    assertThat(iceberg(table.name()).schema().columns()).hasSize(5);
    assertThatThrownBy(() -> catalog.restore(stored, table, staged.metadataFileLocation()))
        .isInstanceOf(CommitFailedException.class);
    catalog.restore(stored, table, pointer(table.name()));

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

    catalog.replacePartitions(hive, List.of());

    assertThat(Samples.partitions(catalog, name)).isEmpty();
    assertThat(entry(name).table()).isEqualTo(converted);
    assertThat(sourceFiles(hive)).isEqualTo(30);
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
    assertThatThrownBy(() -> catalog.restore(hive, hive.table(), null))
        .isInstanceOf(CommitFailedException.class);
    catalog.unregister(name);

    catalog.restore(hive, hive.table(), null);
    catalog.replacePartitions(hive, List.of(List.of(Samples.partition(hive.table(), "1"))));

    assertThat(entry(name).table().layout()).isEqualTo(Samples.LAYOUT);
    assertThat(Samples.partitions(catalog, name)).hasSize(1);
    assertThat(sourceFiles(hive)).isEqualTo(1);
  }
}
