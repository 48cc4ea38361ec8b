package dev.calve.jobs.shape;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.Source;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.storage.source.SourceFile;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** Text readers decompress by a file's extension, and take any other bytes for text. */
final class TextHeader {
  private static final int LENGTH = 10;

  /** How files begin, in hexadecimal. */
  private static final Map<String, Pattern> SIGNATURES =
      Map.ofEntries(
          signature("gzip", "1f8b08"),
          signature("bzip2", "425a683[1-9]314159265359"),
          signature("lzop", "894c5a4f"),
          signature("Zstandard", "28b52ffd"),
          signature("xz", "fd377a585a00"),
          signature("LZ4", "04224d18"),
          signature("Snappy", "ff060000734e61|82534e41505059"),
          signature("zip", "504b0304"),
          signature("7z", "377abcaf271c"),
          signature("Unix compress", "1f9d"),
          signature("Parquet", "5041523115"),
          signature("ORC", "4f5243(..){0,6}00"),
          signature("Avro", "4f626a01"),
          signature("SequenceFile", "5345510[4-6]"),
          signature("RCFile", "52434601"));

  /** Extensions of codecs that have no signature, and of LZO's index files. */
  private static final Pattern PACKED =
      Pattern.compile("(?i).*\\.(br|snappy|lz4|deflate|lzma|lzo\\.index)");

  private TextHeader() {}

  private static Map.Entry<String, Pattern> signature(String name, String bytes) {
    return Map.entry(name, Pattern.compile(bytes));
  }

  /** The extension of the file's codec, or the empty string for plain text. */
  static String codec(WorkerEnvironment environment, Source source, SourceFile file) {
    CompressionCodec codec =
        new CompressionCodecFactory(environment.hadoop()).getCodec(new Path(file.location()));
    if (codec != null) {
      return codec.getDefaultExtension();
    }
    if (source.provider() == null
        && !file.layout().inputFormat().equals("org.apache.hadoop.mapred.TextInputFormat")) {
      return "";
    }
    String start =
        HexFormat.of()
            .formatHex(
                environment
                    .storage()
                    .read(file.location(), 0, (int) Math.min(LENGTH, file.size())));
    SIGNATURES.forEach(
        (name, signature) -> {
          if (signature.matcher(start).lookingAt()) {
            throw refusal("it begins as a file of " + name + " does");
          }
        });
    if (PACKED.matcher(file.location()).matches()) {
      throw refusal("no installed codec has its extension");
    }
    return "";
  }

  private static FileRejectedException refusal(String cause) {
    return new FileProblem(Code.UNKNOWN_CODEC, cause + ", and its bytes would be read as text")
        .rejection();
  }
}
