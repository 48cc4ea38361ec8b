package dev.calve.engine.steps.mirror;

import dev.calve.catalog.commit.Parameters;
import dev.calve.core.finding.Code;
import dev.calve.core.policy.Decision;
import dev.calve.core.schema.Source;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.HiveDefinition;
import dev.calve.storage.Storage;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Derives a mirror's definition from the Hive table that was converted. */
final class MirrorDefinition {
  /** What would be false of the mirror, or would let others add or drop its partitions. */
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "calve\\..*|spark\\.sql\\.sources\\.schema\\.(numBuckets|numBucketCols|bucketCol\\..*|numSortCols|sortCol\\..*)"
              + "|discover\\.partitions|partition\\.retention\\.period|UPDATED_BY_CRAWLER|Crawler.*");

  private MirrorDefinition() {}

  /** An external table without buckets, in the old format and with the present columns. */
  static HiveTable of(Storage storage, ConvertedTable table, TableName name) {
    HiveTable hive;
    try {
      hive =
          HiveDefinition.holding(
                  table.build(),
                  table
                      .convertedSchema(storage)
                      .orElseThrow(
                          () ->
                              refusal(
                                  "Iceberg's maintenance has removed the schema with which the table was converted.")),
                  table.metadata().schema())
              .table()
              .plain();
    } catch (BlockedException refused) {
      throw refusal(refused.findings().get(0).message());
    }
    Source source = Source.of(hive);
    Map<String, String> properties = Parameters.external(Parameters.defining(hive.properties()));
    properties.keySet().removeIf(key -> NOT_INHERITED.matcher(key).matches());
    properties.put(MirrorStatus.MIRROR_OF, table.name().toString());
    // A calve that knows no mirrors leaves it alone too.
    properties.put(Decision.SKIP_PROPERTY, "true");
    if (source.discoversPartitions()) {
      properties.put("spark.sql.partitionProvider", "catalog");
    }
    List<Column> keys =
        hive.partitionKeys().isEmpty()
            ? source.partitionColumns().stream()
                .map(
                    key ->
                        new Column(
                            key.name().toLowerCase(Locale.ROOT), key.type().text(), key.comment()))
                .toList()
            : hive.partitionKeys();
    Layout layout = hive.layout();
    return new HiveTable(
        name,
        Parameters.EXTERNAL_TABLE,
        false,
        hive.owner(),
        hive.location(),
        new Layout(
            layout.columns().stream()
                .filter(
                    column ->
                        keys.stream().noneMatch(key -> key.name().equalsIgnoreCase(column.name())))
                .toList(),
            layout.inputFormat(),
            layout.outputFormat(),
            layout.serde(),
            layout.serdeProperties(),
            List.of()),
        keys,
        properties);
  }

  /** Whether files that were written for one definition read rightly under the next. */
  static boolean onlyAddsColumns(HiveTable before, HiveTable after) {
    List<String> old = columns(before);
    List<String> now = columns(after);
    return before.layout().serde().equals(after.layout().serde())
        && old.size() <= now.size()
        && old.equals(now.subList(0, old.size()));
  }

  private static List<String> columns(HiveTable table) {
    return Source.of(table).columns().stream()
        .map(column -> column.name() + " " + column.type().text())
        .toList();
  }

  static BlockedException refusal(String message) {
    return BlockedException.by(
        Code.CANNOT_MIRROR,
        message,
        "Undo that change through Iceberg, and ask again. Until then the mirror stays as it is.");
  }
}
