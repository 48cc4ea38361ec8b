package dev.calve.core.projection;

import dev.calve.core.schema.HiveType;
import dev.calve.core.table.HiveTable;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The {@code projection.KEY.*} properties of one partition key, in any letter case. */
record KeyProperties(HiveTable table, HiveType.Field key) {

  String name(String property) {
    return "projection.%s.%s".formatted(key.name(), property);
  }

  Optional<String> find(String property) {
    return table.properties().entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name(property)))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  <T> T read(String property, Function<String, T> parser) {
    if (find(property).isEmpty()) {
      throw new InvalidProjectionException(name(property) + " is missing");
    }
    return read(property, "", parser);
  }

  <T> T read(String property, String byDefault, Function<String, T> parser) {
    String text = find(property).orElse(byDefault);
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new InvalidProjectionException("%s cannot be '%s'".formatted(name(property), text));
    }
  }

  /** The two ends of the key's range. */
  <T> List<T> range(Function<String, T> parser) {
    return read(
        "range",
        text -> {
          List<T> ends = Stream.of(text.split(",", -1)).map(String::strip).map(parser).toList();
          if (ends.size() != 2) {
            throw new IllegalArgumentException();
          }
          return ends;
        });
  }

  long interval() {
    return read(
        "interval",
        "1",
        text -> {
          long interval = Long.parseLong(text.strip());
          if (interval < 1) {
            throw new IllegalArgumentException();
          }
          return interval;
        });
  }
}
