package dev.calve.jobs.source;

import dev.calve.core.request.Options;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import dev.calve.storage.Storage;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a task needs to know about the table it works on.
 *
 * @param sparkReader reads the files of a data source that only Spark's driver can set up
 */
public record ConversionContext(
    WorkerEnvironment environment,
    Source source,
    Options options,
    boolean readByAthena,
    TargetSchema target,
    @Nullable SparkFormat sparkReader)
    implements Serializable {

  /** The zone of wall-clock values. */
  public ZoneId zone() {
    return Objects.requireNonNullElse(options.sourceZone(), ZoneOffset.UTC);
  }

  /** A column that files of this shape lack, and for which Spark shows a default value. */
  public Optional<String> defaulted(Shape shape) {
    Set<String> defaults = source.defaults().keySet();
    return defaults.isEmpty()
            || (shape.format() != SourceFormat.PARQUET && shape.format() != SourceFormat.ORC)
        ? Optional.empty()
        : Match.of(target.row(), shape).children().stream()
            .filter(column -> column.stored() == null)
            .map(column -> column.target().name())
            .filter(defaults::contains)
            .findFirst();
  }

  public Storage storage() {
    return environment.storage();
  }

  public PartitionValues partitionValues() {
    return new PartitionValues(target, zone());
  }
}
