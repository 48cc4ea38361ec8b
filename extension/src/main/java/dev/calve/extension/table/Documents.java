package dev.calve.extension.table;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;

/** Reads and writes the files of a migration record: JSON, gzipped if the name says so. */
public final class Documents {
  /** The newest format of the record that this jar knows. */
  private static final int VERSION = 2;

  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private record Written(int version, Object content) {}

  private Documents() {}

  public static <T> T read(FileIO io, String location, Class<T> type) {
    try (InputStream plain = io.newInputFile(location).newStream();
        InputStream in = location.endsWith(".gz") ? new GZIPInputStream(plain) : plain) {
      JsonNode document = JSON.readTree(in);
      if (document.path("version").asInt() > VERSION) {
        throw new IllegalStateException(
            location + " was written by a newer calve. Install that calve's Spark extension.");
      }
      return JSON.treeToValue(document.required("content"), type);
    } catch (IOException | NotFoundException e) {
      throw new IllegalStateException(
          "Cannot read %s. Restore the migration record, or unset the table's property %s to treat it as native Iceberg."
              .formatted(location, ConvertedTable.CUTOVER),
          e);
    }
  }

  /** Writes under a new name in a folder, and returns the location. */
  public static String write(FileIO io, String folder, Object content) {
    String location = folder + "/" + UUID.randomUUID() + ".json.gz";
    try (OutputStream out = new GZIPOutputStream(io.newOutputFile(location).create())) {
      out.write(JSON.writeValueAsBytes(new Written(VERSION, content)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return location;
  }
}
