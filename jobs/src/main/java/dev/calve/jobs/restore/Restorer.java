package dev.calve.jobs.restore;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.RestoreJob;
import dev.calve.core.job.RestoreJob.Result;
import dev.calve.core.table.Locations;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.JobContext;
import dev.calve.jobs.Refusal;
import dev.calve.jobs.convert.Preparation;
import dev.calve.jobs.evolve.FrozenTable;
import dev.calve.jobs.evolve.OwnSession;
import dev.calve.jobs.restore.PartitionWriter.Written;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.schema.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Literal;

/** Runs a {@link RestoreJob}. Rows come from Iceberg's own scan, so delete files are applied. */
public final class Restorer {
  /** Beyond this, a list of values prunes too little to be worth planning with. */
  private static final int MOST_VALUES_IN_FILTER = 1_000;

  private final JobContext job;
  private final RestoreJob request;
  private final SparkSession spark;
  private final Table table;
  private final Conversion conversion;

  private Restorer(JobContext job, RestoreJob request, SparkSession spark) {
    this.job = job;
    this.request = request;
    this.spark = spark;
    this.table = FrozenTable.open(job.site(), request.metadata());
    this.conversion =
        Preparation.of(
            job, request.table(), request.options(), request.declaredTypesRule(), table.schema());
  }

  public static Result run(JobContext job, RestoreJob request) {
    try (OwnSession session = OwnSession.of(job)) {
      return new Restorer(job, request, session.spark()).restore();
    } catch (Refusal refusal) {
      return refused(refusal.trouble().cause());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Result restore() throws IOException {
    job.step("finding the changed partitions");
    int hiveSpec =
        TableMetadataParser.read(conversion.storage().io(), request.mirror().metadata())
            .defaultSpecId();
    ChangedPartitions changed =
        ChangedPartitions.of(
            conversion, request.mirror(), table, hiveSpec, () -> partitionsOutside(hiveSpec));
    if (changed.keys().isEmpty()) {
      return new Result(List.of(), List.of(), 0, List.of());
    }
    if (conversion.source().bucketed()) {
      return refused("the table is bucketed, and calve does not write Hive's buckets");
    }
    job.step("writing the changed partitions");
    PartitionWriter writer =
        new PartitionWriter(
            conversion,
            HiveWriters.of(spark, conversion),
            request.folder(),
            request.whole() ? null : changed.keys());
    Dataset<Row> rows = request.whole() ? rows() : narrowed(rows(), changed.keys());
    List<Target> columns = conversion.target().row().children();
    // Only instants in the files make the zone of wall-clock values matter.
    spark
        .conf()
        .set(
            "spark.sql.session.timeZone",
            conversion.source().format().holdsInstants() ? conversion.zone().getId() : "UTC");
    List<Written> written =
        rows.select(
                keys().as("keys"),
                struct(columns.stream().map(Restorer::named).toArray(Column[]::new)),
                struct(
                    columns.stream()
                        .map(
                            column ->
                                named(column)
                                    .cast(
                                        writer.writers().schema().apply(column.name()).dataType()))
                        .toArray(Column[]::new)))
            .sortWithinPartitions("keys")
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitions(some -> writer.write(some).iterator())
            .collect();
    Optional<Written> faulty = written.stream().filter(file -> file.fault() != null).findFirst();
    if (faulty.isPresent()) {
      return refused(
          (faulty.get().folder().values().isEmpty()
                  ? ""
                  : "in partition " + faulty.get().folder().values() + ", ")
              + faulty.get().fault());
    }
    deleteAllBut(written);
    return new Result(
        List.copyOf(changed.spellings()),
        written.stream().map(Written::folder).distinct().toList(),
        written.stream().mapToLong(Written::rows).sum(),
        List.of());
  }

  /** A task that Spark ran twice has left a second copy of its rows. */
  private void deleteAllBut(List<Written> written) {
    Set<String> kept =
        written.stream().map(file -> Locations.canonical(file.file())).collect(Collectors.toSet());
    List<String> others = new ArrayList<>();
    conversion
        .storage()
        .walk(
            request.folder(),
            file -> {
              if (!file.folder() && !kept.contains(Locations.canonical(file.location()))) {
                others.add(file.location());
              }
            });
    others.forEach(conversion.storage()::delete);
  }

  private List<List<String>> partitionsOutside(int hiveSpec) {
    Conversion table = conversion;
    int keys = table.target().partitionColumns().size();
    return rows()
        .where(col(MetadataColumns.SPEC_ID.name()).notEqual(hiveSpec))
        .select(keys())
        .distinct()
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .map(row -> table.partitionValues().texts(row.getStruct(0, Math.max(1, keys))))
        .collect();
  }

  /** Lets Iceberg skip most other partitions. The writer makes the exact choice. */
  private Dataset<Row> narrowed(Dataset<Row> rows, Set<List<String>> partitions) {
    PartitionValues values = conversion.partitionValues();
    List<StructLike> tuples = partitions.stream().map(values::tuple).toList();
    Dataset<Row> narrowed = rows;
    for (int i = 0; i < conversion.target().partitionColumns().size(); i++) {
      Target key = conversion.target().partitionColumns().get(i);
      int place = i;
      Object[] wanted =
          tuples.stream()
              .map(tuple -> tuple.get(place, Object.class))
              .filter(Objects::nonNull)
              .distinct()
              .map(
                  value ->
                      new Column(
                          new Literal(
                              SparkUtil.internalToSpark(key.type(), value),
                              SparkSchemaUtil.convert(key.type()))))
              .toArray();
      if (wanted.length <= MOST_VALUES_IN_FILTER) {
        narrowed = narrowed.where(named(key).isin(wanted).or(named(key).isNull()));
      }
    }
    return narrowed;
  }

  private Dataset<Row> rows() {
    return FrozenTable.rows(spark, table);
  }

  private Column keys() {
    List<Target> keys = conversion.target().partitionColumns();
    // Spark has no empty struct.
    return keys.isEmpty()
        ? struct(lit(0))
        : struct(keys.stream().map(Restorer::named).toArray(Column[]::new));
  }

  private static Column named(Target column) {
    return col("`" + column.name().replace("`", "``") + "`");
  }

  private static Result refused(String cause) {
    return new Result(
        List.of(),
        List.of(),
        0,
        List.of(
            Finding.blocker(
                Code.CANNOT_ROLL_BACK,
                "What was written through Iceberg cannot go into the Hive table: " + cause + ".",
                "Correct those rows through Iceberg, or use rollback --to cutover, which discards all that was written since.")));
  }
}
