package dev.calve.jobs.shape;

import dev.calve.core.request.Calendar;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.storage.Storage;
import dev.calve.storage.source.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** Reads a Parquet footer, nearly always with one request. */
final class ParquetFooter {
  private static final int TAIL = 64 * 1024;
  private static final int TRAILER = 8;
  private static final Pattern SPARK_VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,2}).*");

  private ParquetFooter() {}

  static Footer read(Storage storage, Source source, SourceFile file, boolean byPosition)
      throws IOException {
    ParquetMetadata footer = metadata(storage, file);
    FileMetaData meta = footer.getFileMetaData();
    String writer = Objects.toString(meta.getCreatedBy(), "");
    long rows = 0;
    List<Long> offsets = new ArrayList<>();
    Set<String> encodings = new TreeSet<>();
    Map<List<String>, List<ColumnChunkMetaData>> columns = new HashMap<>();
    // The file's own row count is 0 in some writers' files, so the row groups are added up.
    for (BlockMetaData block : footer.getBlocks()) {
      if (block.getRowCount() == 0) {
        continue;
      }
      rows += block.getRowCount();
      offsets.add(block.getStartingPos());
      for (ColumnChunkMetaData chunk : block.getColumns()) {
        if (chunk.getStartingPos() + chunk.getTotalSize() > file.size()) {
          throw new IOException("its footer describes more bytes than the file has");
        }
        columns
            .computeIfAbsent(List.of(chunk.getPath().toArray()), absent -> new ArrayList<>())
            .add(chunk);
        String stored =
            chunk.getPrimitiveType().getPrimitiveTypeName() + " " + chunk.getCodec() + " ";
        chunk.getEncodings().forEach(encoding -> encodings.add(stored + encoding));
      }
    }
    Collections.sort(offsets);
    Map<List<String>, Statistics> statistics = new HashMap<>();
    ParquetStatistics trusted = ParquetStatistics.from(writer);
    columns.forEach((path, chunks) -> statistics.put(path, trusted.of(chunks)));
    Shape shape =
        new Shape(
            SourceFormat.PARQUET,
            ParquetTypes.struct(meta.getSchema()),
            byPosition,
            clock(source, writer, meta.getKeyValueMetaData()),
            writer + " " + encodings);
    return new Footer(shape, rows, offsets, statistics);
  }

  private static ParquetMetadata metadata(Storage storage, SourceFile file) throws IOException {
    int tailLength = (int) Math.min(TAIL, file.size());
    byte[] tail = storage.read(file.location(), file.size() - tailLength, tailLength);
    String magic =
        tailLength < TRAILER ? "" : new String(tail, tailLength - 4, 4, StandardCharsets.US_ASCII);
    if (!magic.equals("PAR1")) {
      throw new IOException(
          magic.equals("PARE") ? "it is encrypted" : "it does not end as a Parquet file does");
    }
    int length =
        ByteBuffer.wrap(tail, tailLength - TRAILER, 4).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (length <= 0 || length > file.size() - TRAILER) {
      throw new IOException("its footer's length is damaged");
    }
    InputStream in =
        length <= tailLength - TRAILER
            ? new ByteArrayInputStream(tail, tailLength - TRAILER - length, length)
            : new ByteArrayInputStream(
                storage.read(file.location(), file.size() - TRAILER - length, length));
    return new ParquetMetadataConverter()
        .readParquetMetadata(in, ParquetMetadataConverter.NO_FILTER);
  }

  /** A data source's options give the calendar of the files that Spark did not sign. */
  private static Timekeeping clock(Source source, String writer, Map<String, String> keys) {
    Timekeeping own = clock(writer, keys);
    return source.provider() == null || keys.containsKey("org.apache.spark.version")
        ? own
        : new Timekeeping(
            calendar(source, "datetimeRebaseMode", own.calendar()),
            calendar(source, "int96RebaseMode", own.int96Calendar()),
            own.rebaseZone(),
            own.writerZone(),
            own.microseconds());
  }

  private static Calendar calendar(Source source, String option, Calendar otherwise) {
    return switch (source.option(option).orElse("").toUpperCase(Locale.ROOT)) {
      case "LEGACY" -> Calendar.JULIAN;
      case "CORRECTED" -> Calendar.GREGORIAN;
      default -> otherwise;
    };
  }

  private static Timekeeping clock(String writer, Map<String, String> keys) {
    Matcher spark = SPARK_VERSION.matcher(keys.getOrDefault("org.apache.spark.version", ""));
    if (spark.matches()) {
      int version = Integer.parseInt(spark.group(1)) * 100 + Integer.parseInt(spark.group(2));
      return new Timekeeping(
          version < 300 || keys.containsKey("org.apache.spark.legacyDateTime")
              ? Calendar.JULIAN
              : Calendar.GREGORIAN,
          version < 301 || keys.containsKey("org.apache.spark.legacyINT96")
              ? Calendar.JULIAN
              : Calendar.GREGORIAN,
          keys.get("org.apache.spark.timeZone"),
          null,
          true);
    }
    if (keys.containsKey("org.apache.spark.sql.parquet.row.metadata")
        && writer.startsWith("parquet-mr version 1.")) {
      // Spark has named its version since 2.4.6, so an older one wrote this, unless a tool copied
      // the key.
      return new Timekeeping(Calendar.AUTO, Calendar.AUTO, null, null, true);
    }
    // Only Java writers ever used the Julian calendar, and most of them do not say which they are.
    boolean java =
        writer.isEmpty()
            || (writer.startsWith("parquet-mr")
                && !writer.contains("trino")
                && !keys.containsKey("iceberg.schema"));
    Calendar guess = java ? Calendar.AUTO : Calendar.GREGORIAN;
    String proleptic = keys.get("writer.date.proleptic");
    Calendar dates =
        proleptic == null
            ? guess
            : Boolean.parseBoolean(proleptic) ? Calendar.GREGORIAN : Calendar.JULIAN;
    return new Timekeeping(dates, guess, null, keys.get("writer.time.zone"), false);
  }
}
