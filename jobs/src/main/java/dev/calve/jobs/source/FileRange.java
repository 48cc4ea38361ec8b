package dev.calve.jobs.source;

import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** The rows of a source file that begin within a range of its bytes. */
public record FileRange(SourceFile file, long start, long length) implements Serializable {
  /** With any of these, a row's start cannot be found from the middle of a file. */
  private static final List<String> READ_FROM_THE_START =
      List.of(
          ReaderSettings.FOOTER_LINES,
          "textinputformat.record.delimiter",
          "multiLine",
          "wholetext",
          "lineSep",
          "encoding",
          "charset");

  public static FileRange whole(SourceFile file) {
    return new FileRange(file, 0, file.size());
  }

  /** Equal ranges of at most so many bytes. Only plain lines of text give more than one. */
  public static List<FileRange> split(ConversionContext conversion, SourceFile file, long bytes) {
    if (!splittable(conversion, file)) {
      return List.of(whole(file));
    }
    long count = (file.size() + bytes - 1) / bytes;
    long length = (file.size() + count - 1) / count;
    return LongStream.iterate(0, start -> start < file.size(), start -> start + length)
        .mapToObj(start -> new FileRange(file, start, Math.min(length, file.size() - start)))
        .toList();
  }

  private static boolean splittable(ConversionContext conversion, SourceFile file) {
    Source source = conversion.source();
    boolean lines =
        source.provider() == null
            ? file.layout().inputFormat().equals("org.apache.hadoop.mapred.TextInputFormat")
            : Set.of("csv", "json", "text").contains(source.provider());
    return lines
        && READ_FROM_THE_START.stream()
            .noneMatch(
                key ->
                    source.setting(key).or(() -> source.option(key)).isPresent()
                        || file.layout().serdeProperties().containsKey(key))
        && new CompressionCodecFactory(conversion.environment().hadoop())
                .getCodec(new Path(file.location()))
            == null;
  }
}
