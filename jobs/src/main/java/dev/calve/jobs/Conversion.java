package dev.calve.jobs;

import dev.calve.core.request.Options;
import dev.calve.core.schema.Source;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.source.SparkFormat;
import dev.calve.storage.Storage;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a task needs to know about the table it works on.
 *
 * @param sparkReader reads the files of a data source that only Spark's driver can set up
 */
public record Conversion(
    Site site,
    Source source,
    Options options,
    TargetSchema target,
    @Nullable SparkFormat sparkReader)
    implements Serializable {

  /** The zone of wall-clock values. */
  public ZoneId zone() {
    return Objects.requireNonNullElse(options.sourceZone(), ZoneOffset.UTC);
  }

  public Storage storage() {
    return site.storage();
  }

  public PartitionValues partitionValues() {
    return new PartitionValues(target, zone());
  }
}
