package dev.calve.storage.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The files of a migration record: JSON with a format version, gzipped if the name says so. */
public final class Documents {
  /** The version of the record's format. */
  public static final int VERSION = 2;

  private record Written(int version, Object content) {}

  private record Read(int version, JsonNode content) {}

  private Documents() {}

  /** Returns false, and changes nothing, if the file exists. */
  public static boolean writeOnce(Storage storage, String location, Object content) {
    return storage.writeOnce(location, bytes(location, content));
  }

  /** For a name that only the caller knows, which saves asking whether it is taken. */
  public static void write(Storage storage, String location, Object content) {
    storage.write(location, bytes(location, content));
  }

  private static byte[] bytes(String location, Object content) {
    byte[] json = Json.bytes(new Written(VERSION, content));
    return location.endsWith(".gz") ? gzip(json) : json;
  }

  /** Writes under a new name in a folder, and returns the location. */
  public static String writePage(Storage storage, String folder, Object content) {
    String location = folder + "/" + UUID.randomUUID() + ".json.gz";
    write(storage, location, content);
    return location;
  }

  public static <T> T read(Storage storage, String location, Class<T> type) {
    byte[] bytes =
        storage
            .read(location)
            .orElseThrow(
                () ->
                    CalveException.failed(
                        "A file of the migration record is missing: " + location));
    try (InputStream plain = new ByteArrayInputStream(bytes);
        InputStream in = location.endsWith(".gz") ? new GZIPInputStream(plain) : plain) {
      Read document = Json.mapper().readValue(in, Read.class);
      if (document.version() > VERSION) {
        throw CalveException.failed(
            "%s has record format %d, and this calve reads up to %d. Upgrade calve."
                .formatted(location, document.version(), VERSION));
      }
      return Optional.ofNullable(Json.mapper().treeToValue(document.content(), type))
          .orElseThrow(() -> new IOException("it has no content"));
    } catch (IOException e) {
      throw CalveException.failed(
          "%s is damaged: %s".formatted(location, CalveException.describe(e)), e);
    }
  }

  private static byte[] gzip(byte[] bytes) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
