package dev.calve.jobs.shape;

import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.orc.BooleanColumnStatistics;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.DecimalColumnStatistics;
import org.apache.orc.DoubleColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile.WriterImplementation;
import org.apache.orc.OrcFile.WriterVersion;
import org.apache.orc.Reader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.TimestampColumnStatistics;
import org.apache.orc.TypeDescription;

/** Takes from an ORC footer the statistics that its writer's version is known to have got right. */
final class OrcStatistics {
  /** Old writers kept timestamps' bounds in their own zone. */
  private static final long ZONE_MARGIN_MICROS = TimeUnit.DAYS.toMicros(1);

  private static final Set<WriterImplementation> TRUSTED =
      EnumSet.of(
          WriterImplementation.ORC_JAVA,
          WriterImplementation.ORC_CPP,
          WriterImplementation.PRESTO,
          WriterImplementation.TRINO);

  private final Reader reader;
  private final ColumnStatistics[] columns;
  private final Map<List<String>, Statistics> found = new HashMap<>();

  private OrcStatistics(Reader reader) {
    this.reader = reader;
    this.columns = reader.getStatistics();
  }

  static Map<List<String>, Statistics> of(Reader reader) {
    OrcStatistics statistics = new OrcStatistics(reader);
    if (TRUSTED.contains(reader.getWriterVersion().getWriterImplementation())) {
      statistics.collect(reader.getSchema(), List.of());
    }
    return statistics.found;
  }

  private void collect(TypeDescription struct, List<String> path) {
    for (int i = 0; i < struct.getChildren().size(); i++) {
      TypeDescription type = struct.getChildren().get(i);
      List<String> own =
          Stream.concat(path.stream(), Stream.of(struct.getFieldNames().get(i))).toList();
      if (type.getCategory() == TypeDescription.Category.STRUCT) {
        collect(type, own);
      }
      if (type.getId() < columns.length) {
        found.put(own, statistics(type, columns[type.getId()]));
      }
    }
  }

  private Statistics statistics(TypeDescription type, ColumnStatistics column) {
    long values = column.getNumberOfValues();
    // A writer may leave the count out, and that reads as 0.
    if (values == 0 && !column.hasNull()) {
      return Statistics.NONE;
    }
    Object lower = null;
    Object upper = null;
    Long floor = null;
    WriterVersion version = reader.getWriterVersion();
    boolean java = version.getWriterImplementation() == WriterImplementation.ORC_JAVA;
    if (values > 0
        && column instanceof BooleanColumnStatistics booleans
        && booleans.getTrueCount() <= values) {
      lower = booleans.getFalseCount() == 0;
      upper = booleans.getTrueCount() > 0;
    } else if (column instanceof IntegerColumnStatistics integers
        && integers.getMinimum() <= integers.getMaximum()) {
      lower = integers.getMinimum();
      upper = integers.getMaximum();
    } else if (java
        && column instanceof DoubleColumnStatistics doubles
        && doubles.getMinimum() <= doubles.getMaximum()
        && Double.isFinite(doubles.getSum())) {
      lower = doubles.getMinimum();
      upper = doubles.getMaximum();
    } else if (column instanceof StringColumnStatistics strings
        && version.includes(WriterVersion.HIVE_8732)
        && strings.getMinimum() != null
        && strings.getMaximum() != null) {
      lower = strings.getMinimum().getBytes(StandardCharsets.UTF_8);
      upper = strings.getMaximum().getBytes(StandardCharsets.UTF_8);
    } else if (column instanceof DecimalColumnStatistics decimals
        && decimals.getMinimum() != null
        && decimals.getMaximum() != null
        && version.includes(WriterVersion.HIVE_8732)
        && (version != WriterVersion.ORC_135 || type.getPrecision() > 18)) {
      lower = decimals.getMinimum().bigDecimalValue();
      upper = decimals.getMaximum().bigDecimalValue();
    } else if (column instanceof DateColumnStatistics dates
        && dates.getMinimumLocalDate() != null
        && dates.getMaximumLocalDate() != null) {
      lower = dates.getMinimumDayOfEpoch();
      upper = dates.getMaximumDayOfEpoch();
      floor = dates.getMinimumDayOfEpoch();
    } else if (column instanceof TimestampColumnStatistics times
        && times.getMinimumUTC() != null
        && times.getMaximumUTC() != null) {
      floor = micros(times.getMinimumUTC()) - ZONE_MARGIN_MICROS;
      // Java writers that name their release keep nanoseconds; older ones round to milliseconds.
      if (java && reader.getSoftwareVersion().matches(".* \\d+\\.\\d+.*") && floor > 0) {
        lower = micros(times.getMinimumUTC());
        upper = micros(times.getMaximumUTC());
      }
    }
    long bytes = column.getBytesOnDisk();
    return new Statistics(
        bytes > 0 ? bytes : null,
        reader.getNumberOfRows() - values,
        values > 0 ? lower : null,
        values > 0 ? upper : null,
        floor,
        false);
  }

  private static long micros(Timestamp time) {
    Instant instant = time.toInstant();
    return TimeUnit.SECONDS.toMicros(instant.getEpochSecond()) + instant.getNano() / 1000;
  }
}
