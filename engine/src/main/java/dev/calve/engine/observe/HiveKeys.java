package dev.calve.engine.observe;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Partition;
import dev.calve.engine.observe.KeyBounds.Range;
import dev.calve.storage.LiveFiles;
import dev.calve.storage.Storage;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A converted table's former partition keys. They tell which Hive partitions a data file can have
 * rows of, whatever the spec is now.
 *
 * @param declared the keys as Hive had them, less those that were dropped or renamed
 */
public record HiveKeys(TableMetadata table, List<HiveType.Field> declared) {

  public static HiveKeys of(TableMetadata table, Source source) {
    return new HiveKeys(
        table,
        source.partitionColumns().stream()
            .filter(key -> table.schema().asStruct().caseInsensitiveField(key.name()) != null)
            .toList());
  }

  /** Warns of the keys by which a table's spec does not partition. */
  public static Optional<Finding> outsideSpec(TableMetadata table, Source source) {
    Set<String> kept = new HashSet<>();
    for (PartitionField field : table.spec().fields()) {
      if (field.transform().isIdentity()) {
        kept.add(field.name().toLowerCase(Locale.ROOT));
        kept.add(table.schema().findColumnName(field.sourceId()).toLowerCase(Locale.ROOT));
      }
    }
    String keys =
        source.partitionColumns().stream()
            .map(HiveType.Field::name)
            .filter(key -> !kept.contains(key.toLowerCase(Locale.ROOT)))
            .collect(Collectors.joining(", "));
    return keys.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                Code.KEY_LEAVES_SPEC,
                "The spec does not partition by %s, as Hive did. In stock Spark, INSERT OVERWRITE with such a key in its PARTITION clause fails, and a dynamic overwrite doubles the rows."
                    .formatted(keys),
                "Give the jobs that overwrite this table calve's Spark extension, or change them to MERGE, or to DELETE and INSERT."));
  }

  /** Visits each live data file, with the keys' values in it. */
  public void eachFile(Storage storage, BiConsumer<FileScanTask, KeyBounds> visitor) {
    List<Types.NestedField> keys = declared.stream().map(this::column).toList();
    new LiveFiles(table, storage.io())
        .plan(
            keys.stream().map(Types.NestedField::name).toList(),
            task ->
                visitor.accept(
                    task, new KeyBounds(keys.stream().map(key -> range(task, key)).toList())));
  }

  /** The values of a partition, unless one is spelled in a way that only Spark's cast reads. */
  public Optional<KeyBounds> parse(List<String> values) {
    try {
      return Optional.of(
          new KeyBounds(
              IntStream.range(0, declared.size())
                  .mapToObj(key -> range(values.get(key), declared.get(key)))
                  .toList()));
    } catch (NumberFormatException | DateTimeParseException oddSpelling) {
      return Optional.empty();
    }
  }

  private Types.NestedField column(HiveType.Field key) {
    return table.schema().asStruct().caseInsensitiveField(key.name());
  }

  private static Range range(FileScanTask task, Types.NestedField key) {
    if (!comparable(key.type())) {
      return Range.ANY;
    }
    DataFile file = task.file();
    List<PartitionField> fields = task.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).sourceId() == key.fieldId() && fields.get(i).transform().isIdentity()) {
        return Range.of(value(file.partition().get(i, Object.class)));
      }
    }
    Long nulls = file.nullValueCounts() == null ? null : file.nullValueCounts().get(key.fieldId());
    return nulls != null && nulls == file.recordCount()
        ? Range.of(null)
        : new Range(
            bound(file.lowerBounds(), key),
            bound(file.upperBounds(), key),
            true,
            nulls == null || nulls > 0);
  }

  private Range range(String text, HiveType.Field key) {
    Type type = column(key).type();
    if (!comparable(type)) {
      return Range.ANY;
    }
    if (text.equals(Partition.NULL_VALUE)) {
      return Range.of(null);
    }
    Object parsed =
        switch (type.typeId()) {
          case STRING ->
              key.type().kind() == HiveType.Kind.CHAR ? text.replaceFirst(" +$", "") : text;
          case DATE -> LocalDate.parse(text).toEpochDay();
          case TIMESTAMP ->
              DateTimeUtil.microsFromTimestamp(LocalDateTime.parse(text.replace(' ', 'T')));
          case DECIMAL ->
              new BigDecimal(text)
                  .setScale(((Types.DecimalType) type).scale(), RoundingMode.HALF_UP);
          default -> Long.parseLong(text);
        };
    return Range.of(value(parsed));
  }

  /** Bounds leave NaN out, and the text of the other types does not name one value. */
  private static boolean comparable(Type type) {
    return switch (type.typeId()) {
      case STRING, INTEGER, LONG, DECIMAL, DATE -> true;
      default -> type.equals(Types.TimestampType.withoutZone());
    };
  }

  private static @Nullable Object bound(
      @Nullable Map<Integer, ByteBuffer> bounds, Types.NestedField key) {
    return bounds == null
        ? null
        : value(Conversions.fromByteBuffer(key.type(), bounds.get(key.fieldId())));
  }

  private static @Nullable Object value(@Nullable Object stored) {
    if (stored instanceof Number number) {
      return new BigDecimal(number.toString()).stripTrailingZeros();
    }
    return stored == null ? null : stored.toString();
  }
}
