package dev.calve.jobs.shape;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Calendar;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.shape.Stored.Kind;
import dev.calve.jobs.shape.Stored.Trait;
import dev.calve.storage.source.AcidRows;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;

/** Reads an ORC file's tail. */
public final class OrcFooter {
  public static final List<String> ACID_COLUMNS =
      List.of("operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row");

  private OrcFooter() {}

  /** The reader gives proleptic dates, and wall-clock times as if they were UTC. */
  public static Reader open(WorkerEnvironment environment, SourceFile file) throws IOException {
    return open(environment, file.location(), file.size());
  }

  public static Reader open(WorkerEnvironment environment, String location, long size)
      throws IOException {
    Path path = new Path(location);
    FileSystem files = path.getFileSystem(environment.hadoop());
    return OrcFile.createReader(
        path,
        OrcFile.readerOptions(environment.hadoop())
            .filesystem(files instanceof LocalFileSystem local ? local.getRaw() : files)
            .maxLength(size)
            .useUTCTimestamp(true)
            .convertToProlepticGregorian(true));
  }

  static Footer read(WorkerEnvironment environment, SourceFile file, boolean forcePositions)
      throws IOException {
    try (Reader reader = open(environment, file)) {
      TypeDescription schema = reader.getSchema();
      if (schema.getCategory() != TypeDescription.Category.STRUCT) {
        throw new IOException("its rows are not structs");
      }
      boolean events = holdsEvents(schema);
      if (events && file.acid() == null) {
        throw new FileProblem(
                Code.TRANSACTIONAL, "it holds row events, and the table is no full ACID table")
            .rejection();
      }
      List<StripeInformation> stripes = reader.getStripes();
      if (stripes.stream()
          .anyMatch(stripe -> stripe.getOffset() + stripe.getLength() > file.size())) {
        throw new IOException("its footer describes more bytes than the file has");
      }
      Stored row = events ? stored("", rowOfEvents(schema)).with(Trait.EVENT) : stored("", schema);
      Timekeeping clock =
          new Timekeeping(
              Calendar.GREGORIAN,
              Calendar.GREGORIAN,
              null,
              null,
              reader.hasMetadataValue("org.apache.spark.version"));
      String writer =
          String.join(
              " ",
              reader.getWriterVersion().name(),
              reader.getSoftwareVersion(),
              reader.getFileVersion().getName(),
              reader.getCompressionKind().name(),
              "proleptic=" + reader.writerUsedProlepticGregorian());
      // An ACID table's columns can be renamed, but neither moved nor dropped.
      Shape shape =
          new Shape(
              SourceFormat.ORC,
              row,
              forcePositions || events || hasPlaceholderNames(row),
              clock,
              writer);
      long rows = stripes.stream().mapToLong(StripeInformation::getNumberOfRows).sum();
      AcidRows acid = file.acid();
      boolean all =
          rows == 0 || acid == null || (acid.deletes().isEmpty() && acid.skipped().isEmpty());
      return new Footer(
          shape,
          all ? rows : Footer.UNCOUNTED,
          stripes.stream().map(StripeInformation::getOffset).toList(),
          events ? Map.of() : OrcStatistics.of(reader));
    }
  }

  /** By position, since ORC looks a name up inside this column. */
  public static TypeDescription rowOfEvents(TypeDescription events) {
    return events.getChildren().get(ACID_COLUMNS.size() - 1);
  }

  public static boolean holdsEvents(TypeDescription schema) {
    return schema.getFieldNames().equals(ACID_COLUMNS);
  }

  /** Hive before 2.0 did not put the columns' names into its files. */
  public static boolean hasPlaceholderNames(Stored row) {
    return row.children().stream().allMatch(column -> column.name().matches("_col\\d+"));
  }

  public static Stored stored(String name, TypeDescription type) {
    String physical = type.toString();
    Stored stored =
        switch (type.getCategory()) {
          case BOOLEAN -> Stored.leaf(name, Kind.BOOLEAN, physical);
          case BYTE -> Stored.leaf(name, Kind.INT, physical).sized(8, 0);
          case SHORT -> Stored.leaf(name, Kind.INT, physical).sized(16, 0);
          case INT -> Stored.leaf(name, Kind.INT, physical).sized(32, 0);
          case LONG -> Stored.leaf(name, Kind.LONG, physical).sized(64, 0);
          case FLOAT -> Stored.leaf(name, Kind.FLOAT, physical);
          case DOUBLE -> Stored.leaf(name, Kind.DOUBLE, physical);
          case DECIMAL ->
              Stored.leaf(name, Kind.DECIMAL, physical).sized(type.getPrecision(), type.getScale());
          case STRING, VARCHAR -> Stored.leaf(name, Kind.STRING, physical);
          case CHAR -> Stored.leaf(name, Kind.STRING, physical, Trait.CHAR);
          case BINARY -> Stored.leaf(name, Kind.BINARY, physical);
          case DATE -> Stored.leaf(name, Kind.DATE, physical);
          case TIMESTAMP -> Stored.leaf(name, Kind.TIMESTAMP, physical, Trait.WALL_CLOCK);
          case TIMESTAMP_INSTANT -> Stored.leaf(name, Kind.TIMESTAMP, physical);
          case LIST -> Stored.nested(name, Kind.LIST, children(type, List.of("element")));
          case MAP -> Stored.nested(name, Kind.MAP, children(type, List.of("key", "value")));
          case STRUCT -> Stored.nested(name, Kind.STRUCT, children(type, type.getFieldNames()));
          case UNION ->
              Stored.union(
                  name,
                  physical,
                  type.getChildren().size(),
                  (field, tag) -> stored(field, type.getChildren().get(tag)));
          // Later versions of ORC know types that Hive does not.
          default -> throw new IllegalArgumentException("it has the ORC type " + physical);
        };
    String id = type.getAttributeValue("iceberg.id");
    return id == null ? stored : stored.withId(Integer.valueOf(id));
  }

  private static List<Stored> children(TypeDescription type, List<String> names) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> stored(names.get(i), type.getChildren().get(i)))
        .toList();
  }
}
