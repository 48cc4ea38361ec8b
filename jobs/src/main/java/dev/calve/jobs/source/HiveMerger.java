package dev.calve.jobs.source;

import static java.util.Objects.requireNonNull;

import dev.calve.core.request.Calendar;
import dev.calve.jobs.runtime.StorageFileSystem;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Timekeeping;
import dev.calve.storage.source.AcidRows;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.ValidReadTxnList;
import org.apache.hadoop.hive.ql.io.AcidInputFormat;
import org.apache.hadoop.hive.ql.io.IOConstants;
import org.apache.hadoop.hive.ql.io.RecordIdentifier;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.io.orc.OrcStruct;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A full ACID file's rows as Hive's own reader merges them with the table's delete deltas. */
final class HiveMerger implements SourceRows {
  private static final Pattern KNOWN_TO_HIVE_2 =
      Pattern.compile(".*/(?:base_\\d+|(?:delete_)?delta_\\d+_\\d+(?:_\\d+)?)/bucket_(\\d{5})");

  private final AcidInputFormat.RawReader<OrcStruct> events;
  private final RecordIdentifier key;
  private final OrcStruct event;
  private final StructObjectInspector fields;
  private final Function<Object, InternalRow> convert;

  /** Spark ships Hive 2, which finds files by their names, and knows none of Hive 4's. */
  static boolean reads(SourceFile file) {
    return file.acid() != null
        && Stream.concat(
                Stream.of(file.location()),
                file.acid().deletes().stream().map(AcidRows.Part::location))
            .allMatch(KNOWN_TO_HIVE_2.asMatchPredicate());
  }

  HiveMerger(ConversionContext conversion, SourceFile file) throws IOException {
    AcidRows acid = requireNonNull(file.acid());
    Target row = conversion.target().row();
    Configuration conf = StorageFileSystem.configuration(conversion.environment(), file.location());
    conf.set(
        IOConstants.SCHEMA_EVOLUTION_COLUMNS,
        row.children().stream().map(Target::name).collect(Collectors.joining(",")));
    conf.set(
        IOConstants.SCHEMA_EVOLUTION_COLUMNS_TYPES,
        row.children().stream()
            .map(column -> column.declared().text())
            .collect(Collectors.joining(",")));
    Path own = new Path(file.location());
    boolean base = own.getParent().getName().startsWith("base_");
    Path[] deltas =
        Stream.concat(
                base ? Stream.empty() : Stream.of(own),
                acid.deletes().stream().map(part -> new Path(part.location())))
            .map(Path::getParent)
            .distinct()
            .toArray(Path[]::new);
    Set<Long> uncommitted =
        Stream.concat(
                acid.skipped().stream(),
                acid.deletes().stream().flatMap(part -> part.skipped().stream()))
            .collect(Collectors.toSet());
    // Two of Spark's jars have this class, with different constructors.
    ValidReadTxnList committed =
        new ValidReadTxnList() {
          @Override
          public boolean isTxnValid(long writeId) {
            return !uncommitted.contains(writeId);
          }
        };
    events =
        new OrcInputFormat()
            .getRawReader(
                conf,
                true,
                Integer.parseInt(own.getName().substring("bucket_".length())),
                committed,
                base ? own.getParent() : null,
                deltas);
    key = events.createKey();
    event = events.createValue();
    fields = (StructObjectInspector) events.getObjectInspector();
    convert =
        new HiveValues(
                new Coercion(conversion, Timekeeping.of(Calendar.JULIAN), remark -> {}), false)
            .row(row, fields.getStructFieldRef("row").getFieldObjectInspector());
  }

  @Override
  public @Nullable InternalRow next() throws IOException {
    while (events.next(key, event)) {
      if (!events.isDelete(event)) {
        return convert.apply(fields.getStructFieldData(event, fields.getStructFieldRef("row")));
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    events.close();
  }
}
