package dev.calve.jobs.shape;

import dev.calve.core.request.Calendar;
import dev.calve.core.schema.SourceFormat;
import dev.calve.jobs.shape.Stored.Kind;
import dev.calve.jobs.shape.Stored.Trait;
import dev.calve.jobs.version.ThisSpark;
import dev.calve.storage.Storage;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Reads an Avro file's header, and counts its rows by walking from block to block. */
final class AvroHeader {
  private static final int MAX_DEPTH = 100;

  private AvroHeader() {}

  static Footer read(Storage storage, SourceFile file) throws IOException {
    try (SeekableInputStream in =
        storage.io().newInputFile(file.location(), file.size()).newStream()) {
      if (!Arrays.equals(in.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
        throw new IOException("it does not begin as an Avro file does");
      }
      BinaryDecoder decoder = DecoderFactory.get().directBinaryDecoder(in, null);
      Map<String, String> keys = new HashMap<>();
      for (long left = decoder.readMapStart();
          left > 0;
          left = left > 1 ? left - 1 : decoder.mapNext()) {
        keys.put(decoder.readString(), decoder.readString());
      }
      byte[] sync = in.readNBytes(DataFileConstants.SYNC_SIZE);
      long rows = 0;
      while (in.getPos() < file.size()) {
        rows += decoder.readLong();
        long length = decoder.readLong();
        if (length < 0 || in.getPos() + length + sync.length > file.size()) {
          throw new IOException("it ends in the middle of a block");
        }
        in.seek(in.getPos() + length);
        if (!Arrays.equals(in.readNBytes(sync.length), sync)) {
          throw new IOException("a block does not end with the file's marker");
        }
      }
      Schema schema =
          ThisSpark.lenientAvroParser()
              .setValidateDefaults(false)
              .parse(keys.getOrDefault(DataFileConstants.SCHEMA, ""));
      // Hive 2's SerDe, which Spark uses, reads every date as Julian, whatever Hive 3 noted.
      Calendar calendar =
          Boolean.parseBoolean(keys.get("writer.proleptic")) ? Calendar.AUTO : Calendar.JULIAN;
      Timekeeping clock =
          new Timekeeping(calendar, calendar, null, keys.get("writer.time.zone"), true);
      String writer = keys.get(DataFileConstants.CODEC) + " " + schema + " " + file.layout();
      return new Footer(
          new Shape(SourceFormat.AVRO, stored("", schema, 0), false, clock, writer),
          rows,
          List.of(),
          Map.of());
    }
  }

  private static Stored stored(String name, Schema schema, int depth) {
    String logical = Objects.toString(schema.getObjectProp("logicalType"), "");
    String physical = (schema.getType().getName() + " " + logical).strip();
    if (depth > MAX_DEPTH) {
      return Stored.leaf(name, Kind.OTHER, "a recursive type");
    }
    if (logical.equals("decimal")) {
      return Stored.leaf(name, Kind.DECIMAL, physical)
          .sized(number(schema.getObjectProp("precision")), number(schema.getObjectProp("scale")));
    }
    return switch (schema.getType()) {
      case BOOLEAN -> Stored.leaf(name, Kind.BOOLEAN, physical);
      case INT ->
          logical.equals("date")
              ? Stored.leaf(name, Kind.DATE, physical)
              : Stored.leaf(name, Kind.INT, physical).sized(32, 0);
      case LONG ->
          switch (logical) {
            case "timestamp-millis" -> Stored.leaf(name, Kind.TIMESTAMP, physical, Trait.MILLIS);
            case "timestamp-micros" -> Stored.leaf(name, Kind.TIMESTAMP, physical);
            case "local-timestamp-millis", "local-timestamp-micros" ->
                Stored.leaf(name, Kind.TIMESTAMP, physical, Trait.WALL_CLOCK, Trait.IRREGULAR);
            default -> Stored.leaf(name, Kind.LONG, physical).sized(64, 0);
          };
      case FLOAT -> Stored.leaf(name, Kind.FLOAT, physical);
      case DOUBLE -> Stored.leaf(name, Kind.DOUBLE, physical);
      case STRING ->
          logical.equals("char")
              ? Stored.leaf(name, Kind.STRING, physical, Trait.CHAR)
              : Stored.leaf(name, Kind.STRING, physical);
      case ENUM -> Stored.leaf(name, Kind.STRING, physical, Trait.IRREGULAR);
      case BYTES -> Stored.leaf(name, Kind.BINARY, physical);
      case FIXED -> Stored.leaf(name, Kind.BINARY, physical, Trait.IRREGULAR);
      case ARRAY ->
          Stored.nested(
              name, Kind.LIST, List.of(stored("element", schema.getElementType(), depth + 1)));
      case MAP ->
          Stored.nested(
              name,
              Kind.MAP,
              List.of(
                  Stored.leaf("key", Kind.STRING, "string"),
                  stored("value", schema.getValueType(), depth + 1)));
      case RECORD ->
          Stored.nested(
              name,
              Kind.STRUCT,
              schema.getFields().stream()
                  .map(
                      field ->
                          stored(field.name(), field.schema(), depth + 10)
                              .withId(
                                  field.getObjectProp("field-id") instanceof Number id
                                      ? id.intValue()
                                      : null))
                  .toList());
      case UNION -> {
        List<Schema> branches =
            schema.getTypes().stream()
                .filter(branch -> branch.getType() != Schema.Type.NULL)
                .toList();
        yield branches.size() == 1
            ? stored(name, branches.get(0), depth)
            : Stored.union(
                name,
                physical,
                branches.size(),
                (field, tag) -> stored(field, branches.get(tag), depth + 10));
      }
      case NULL -> Stored.leaf(name, Kind.OTHER, physical);
    };
  }

  private static int number(@Nullable Object property) {
    return property == null ? 0 : Integer.parseInt(property.toString());
  }
}
