package dev.calve.jobs.source;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Calendar;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.shape.Stored;
import dev.calve.jobs.shape.Timekeeping;
import dev.calve.storage.Storage;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A file's rows as its engine reads them. Where one reader fails, the next goes on from that row.
 */
public final class EngineRows implements SourceRows {
  private static final String SPARK = "Spark";
  private static final String HIVE = "Hive's SerDe";

  private record Reader(String name, Callable<SourceRows> open) {}

  private final SourceFile file;
  private final Storage storage;
  private final Deque<Reader> readers;
  private @Nullable SourceRows rows;
  private long position;

  private EngineRows(ConversionContext conversion, SourceFile file, List<Reader> readers) {
    this.file = file;
    this.storage = conversion.storage();
    this.readers = new ArrayDeque<>(readers);
  }

  /** For verification. calve's own reader comes last, for files that no engine at hand can read. */
  public static EngineRows open(ConversionContext conversion, SourceFile file, Shape shape) {
    Target row = conversion.target().row();
    Source source = conversion.source();
    Function<Callable<SourceRows>, Callable<SourceRows>> spark =
        scan -> () -> new SparkRows(scan.call(), conversion, shape, row, remark -> {});
    Callable<SourceRows> own =
        () -> SourceRows.open(conversion, FileRange.whole(file), shape, row, remark -> {});
    if (conversion.sparkReader() != null) {
      return new EngineRows(conversion, file, List.of(new Reader(SPARK, own)));
    }
    List<Reader> readers = new ArrayList<>();
    switch (shape.format()) {
      case PARQUET -> {
        if (!shape.byPosition()) {
          readers.add(
              new Reader(SPARK, spark.apply(() -> SparkScan.parquet(conversion, file, shape))));
        }
        hiveParquet(conversion, file, shape, row, remark -> {}).ifPresent(readers::add);
      }
      case ORC -> orc(conversion, file, shape, spark).ifPresent(readers::add);
      case AVRO, SERDE, SPARK -> {
        if (SerDes.typedByAthena(file.layout(), conversion.readByAthena())) {
          return new EngineRows(
              conversion,
              file,
              List.of(new Reader(HIVE + ", in the declared types as in Athena", own)));
        }
        // Spark takes all that a SerDe gives for Julian.
        if (shape.clock().calendar() == Calendar.JULIAN && !source.hasUnions()) {
          readers.add(new Reader(HIVE, spark.apply(() -> SparkScan.serde(conversion, file))));
        }
        readers.add(new Reader(HIVE, own));
        return new EngineRows(conversion, file, readers);
      }
    }
    readers.add(new Reader("calve's own reader, since the engines' failed", own));
    return new EngineRows(conversion, file, readers);
  }

  private static Optional<Reader> orc(
      ConversionContext conversion,
      SourceFile file,
      Shape shape,
      Function<Callable<SourceRows>, Callable<SourceRows>> spark) {
    if (shape.row().is(Stored.Trait.EVENT)) {
      return Optional.of(new Reader("Hive's ACID reader", () -> new HiveMerger(conversion, file)))
          .filter(reader -> HiveMerger.reads(file));
    }
    if (conversion.source().hasUnions()) {
      Coercion coercion = new Coercion(conversion, Timekeeping.of(Calendar.JULIAN), remark -> {});
      return Optional.of(
          new Reader(
              HIVE,
              () ->
                  CommittedRows.of(
                      conversion.environment(),
                      file,
                      () ->
                          new SerDeRows(
                              conversion,
                              FileRange.whole(file),
                              conversion.target().row(),
                              coercion))));
    }
    return Optional.of(
        new Reader(
            SparkScan.athenaReadsByPosition(conversion.source())
                ? "Spark, by position as in Athena"
                : SPARK,
            spark.apply(
                () ->
                    CommittedRows.of(
                        conversion.environment(), file, () -> SparkScan.orc(conversion, file)))));
  }

  /** For rewriting Parquet. The engines take over where calve's own reader has no rule. */
  static SourceRows parquet(
      ConversionContext conversion,
      SourceFile file,
      Shape shape,
      Target columns,
      Consumer<FileProblem> remarks)
      throws IOException {
    Match row = Match.of(conversion.target().row(), shape);
    List<Reader> readers = new ArrayList<>();
    Reader spark =
        new Reader(
            SPARK,
            () ->
                new SparkRows(
                    SparkScan.parquet(conversion, file, shape),
                    conversion,
                    shape,
                    columns,
                    remarks));
    Coercion coercion = new Coercion(conversion, shape.clock(), remarks);
    Callable<SourceRows> own =
        () -> new ParquetRows(conversion.environment(), file, row, columns, coercion);
    // Engines show a struct as null where the file has none of its fields.
    if (!shape.byPosition()
        && row.found()
            .skip(1)
            .anyMatch(match -> !match.children().isEmpty() && match.found().count() == 1)) {
      return new EngineRows(conversion, file, List.of(spark, new Reader("", own)));
    }
    try {
      return new ParquetRows(conversion.environment(), file, row, columns, coercion);
    } catch (FileRejectedException noRule) {
      // Old readers show a decimal that is declared as an integer without its scale: 12.50 as 1250.
      boolean unscaled =
          row.found()
              .anyMatch(
                  match ->
                      match.present().scale() > 0
                          && match.present().physical().startsWith("INT")
                          && match.target().declared().kind() != HiveType.Kind.DECIMAL);
      if (noRule.problem().code() != Code.UNREADABLE_VALUE || unscaled) {
        throw noRule;
      }
      // Hive comes first here and Spark in verification, so a file that they differ on cannot pass.
      hiveParquet(conversion, file, shape, columns, remarks).ifPresent(readers::add);
      if (!shape.byPosition()) {
        readers.add(spark);
      }
      readers.add(new Reader("", own));
      return new EngineRows(conversion, file, readers);
    }
  }

  private static Optional<Reader> hiveParquet(
      ConversionContext conversion,
      SourceFile file,
      Shape shape,
      Target columns,
      Consumer<FileProblem> remarks) {
    return conversion.source().provider() != null
        ? Optional.empty()
        : Optional.of(
            new Reader(
                HIVE,
                () ->
                    new SerDeRows(
                        conversion,
                        FileRange.whole(file),
                        columns,
                        new Coercion(conversion, shape.clock(), remarks))));
  }

  /** The name of the reader that gave the last row. */
  public String reader() {
    return readers.element().name();
  }

  @Override
  public @Nullable InternalRow next() {
    while (true) {
      try {
        if (rows == null) {
          rows = readers.element().open().call();
          rows.skip(position);
        }
        InternalRow row = rows.next();
        position++;
        return row;
      } catch (Exception | LinkageError | AssertionError e) {
        // Scala code throws checked exceptions undeclared, and asserts what it cannot read.
        FileProblem problem = FileProblem.reading(file, storage, e);
        if (readers.size() == 1) {
          throw problem.rejection();
        }
        abandon(e);
      }
    }
  }

  private void abandon(Throwable failure) {
    try {
      close();
    } catch (IOException | RuntimeException halfOpen) {
      failure.addSuppressed(halfOpen);
    }
    LoggerFactory.getLogger(EngineRows.class)
        .info(
            "{} cannot read {}: {}",
            readers.remove().name(),
            file.location(),
            CalveException.describe(failure));
    rows = null;
  }

  @Override
  public void close() throws IOException {
    if (rows != null) {
      rows.close();
    }
  }
}
