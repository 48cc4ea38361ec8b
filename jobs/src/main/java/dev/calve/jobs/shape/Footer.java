package dev.calve.jobs.shape;

import dev.calve.core.request.Calendar;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * One file's shape and figures.
 *
 * @param rows {@link #UNCOUNTED} where only reading the file would tell
 * @param statistics by the names that lead to a column through structs
 */
public record Footer(
    Shape shape, long rows, List<Long> splitOffsets, Map<List<String>, Statistics> statistics) {
  public static final long UNCOUNTED = -1;

  /** A file's shape. One that cannot be read is a {@link FileRejectedException}. */
  public static Shape shapeOf(WorkerEnvironment environment, Source source, SourceFile file) {
    try {
      return read(environment, source, file).shape();
    } catch (IOException | RuntimeException e) {
      throw FileProblem.reading(file, environment.storage(), e).rejection();
    }
  }

  public static Footer read(WorkerEnvironment environment, Source source, SourceFile file)
      throws IOException {

    SourceFormat format = source.formatOf(file.layout());
    Predicate<String> set = key -> source.setting(key).map(Boolean::parseBoolean).orElse(false);
    boolean hive = source.provider() == null;
    return switch (format) {
      case PARQUET ->
          ParquetFooter.read(
              environment.storage(),
              source,
              file,
              hive && set.test(ReaderSettings.PARQUET_BY_POSITION));
      case ORC ->
          OrcFooter.read(
              environment,
              file,
              set.test(ReaderSettings.ORC_BY_POSITION)
                  || (hive && set.test(ReaderSettings.ATHENA_ORC_BY_POSITION)));
      case AVRO -> AvroHeader.read(environment.storage(), file);
      case SERDE, SPARK -> {
        String codec = TextHeader.codec(environment, source, file);
        Stored opaque = Stored.nested("", Stored.Kind.STRUCT, List.of());
        Timekeeping clock =
            Timekeeping.of(format == SourceFormat.SPARK ? Calendar.GREGORIAN : Calendar.JULIAN);
        yield new Footer(
            new Shape(format, opaque, true, clock, file.layout() + codec),
            UNCOUNTED,
            List.of(),
            Map.of());
      }
    };
  }
}
