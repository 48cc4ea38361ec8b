package dev.calve.jobs.shape;

import dev.calve.core.request.Calendar;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.Conversion;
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

  public static Footer read(Conversion conversion, SourceFile file) throws IOException {
    Source source = conversion.source();
    SourceFormat format = source.formatOf(file.layout());
    Predicate<String> set =
        key ->
            source.provider() == null
                && source.setting(file.layout(), key).map(Boolean::parseBoolean).orElse(false);
    return switch (format) {
      case PARQUET ->
          ParquetFooter.read(conversion.storage(), file, set.test("parquet.column.index.access"));
      case ORC ->
          OrcFooter.read(conversion.site(), file, set.test("orc.force.positional.evolution"));
      case AVRO -> AvroHeader.read(conversion.storage(), file);
      case SERDE, SPARK -> {
        String name = file.location().substring(file.location().lastIndexOf('/') + 1);
        String codec =
            name.matches(".*\\.(gz|bz2|snappy|deflate|lz4|lzo|zst)")
                ? name.substring(name.lastIndexOf('.'))
                : "";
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
