package dev.calve.jobs.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hive.hcatalog.data.JsonSerDe;
import org.jspecify.annotations.Nullable;

/**
 * Hive's JSON SerDe, reading an object or an array in a string column as its text, as Athena does.
 * Hive 2's own takes the bracket for the value, and loses the rest of the line.
 */
public final class HiveJson extends JsonSerDe {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private TypeInfo row = TypeInfoFactory.voidTypeInfo;
  private Runnable onText = () -> {};

  @Override
  public void initialize(@Nullable Configuration conf, Properties table) throws SerDeException {
    super.initialize(conf, table);
    row = TypeInfoUtils.getTypeInfoFromObjectInspector(getObjectInspector());
  }

  /** Says when a line reads otherwise than in Hive 2. */
  void whenKeepingText(Runnable listener) {
    onText = listener;
  }

  @Override
  public Object deserialize(Writable record) throws SerDeException {
    Text line = (Text) record;
    if (line.find("[") < 0 && line.find("{", line.find("{") + 1) < 0) {
      return super.deserialize(line);
    }
    try (JsonParser parser = JSON.createParser(line.getBytes(), 0, line.getLength())) {
      List<Span> spans = new ArrayList<>();
      parser.nextToken();
      collect(parser, row, spans);
      if (spans.isEmpty()) {
        return super.deserialize(line);
      }
      onText.run();
      return super.deserialize(quoted(line, spans));
    } catch (IOException e) {
      throw new SerDeException(e);
    }
  }

  private record Span(int start, int end) {}

  /** Passes over the parser's value, and notes the objects and arrays that stand for strings. */
  private static void collect(JsonParser parser, @Nullable TypeInfo type, List<Span> spans)
      throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_ARRAY && type instanceof ListTypeInfo list) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        collect(parser, list.getListElementTypeInfo(), spans);
      }
    } else if (token == JsonToken.START_OBJECT
        && (type instanceof StructTypeInfo || type instanceof MapTypeInfo)) {
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        collect(
            parser,
            type instanceof MapTypeInfo map
                ? map.getMapValueTypeInfo()
                : field((StructTypeInfo) type, name),
            spans);
      }
    } else if (token != null && token.isStructStart()) {
      int start = (int) parser.currentTokenLocation().getByteOffset();
      parser.skipChildren();
      if (TypeInfoFactory.stringTypeInfo.equals(type) || type instanceof BaseCharTypeInfo) {
        spans.add(new Span(start, (int) parser.currentTokenLocation().getByteOffset() + 1));
      }
    }
  }

  /** Hive also knows a field by its position, as {@code _col0}. */
  private static @Nullable TypeInfo field(StructTypeInfo struct, String name) {
    List<String> names = struct.getAllStructFieldNames();
    int position = names.indexOf(name.toLowerCase(Locale.ROOT));
    // Hive compiles a pattern at each call, which is too slow for every unknown key.
    if (position < 0 && name.startsWith("_col")) {
      position = HiveConf.getPositionFromInternalName(name);
    }
    return position < 0 || position >= names.size()
        ? null
        : struct.getAllStructFieldTypeInfos().get(position);
  }

  private static Text quoted(Text line, List<Span> spans) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int from = 0;
    for (Span span : spans) {
      out.write(line.getBytes(), from, span.start() - from);
      out.write('"');
      out.writeBytes(
          JsonStringEncoder.getInstance()
              .quoteAsUTF8(
                  new String(line.getBytes(), span.start(), span.end() - span.start(), UTF_8)));
      out.write('"');
      from = span.end();
    }
    out.write(line.getBytes(), from, line.getLength() - from);
    return new Text(out.toByteArray());
  }
}
