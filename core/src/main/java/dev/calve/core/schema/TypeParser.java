package dev.calve.core.schema;

import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.schema.HiveType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads type declarations as metastores, Glue crawlers and people write them. */
final class TypeParser {
  private static final int MAX_DEPTH = 100;
  private static final Pattern PRIMITIVE =
      Pattern.compile("([a-z_ ]+?)\\s*(?:\\(\\s*(\\d{1,6})\\s*(?:,\\s*(\\d{1,6})\\s*)?\\))?");
  private static final Pattern COMMENT = Pattern.compile("(?is)(.*?)\\s+comment\\s+'(.*)'");

  private TypeParser() {}

  static HiveType parse(String text) {
    return parse(text, 0);
  }

  private static HiveType parse(String declaration, int depth) {
    String text = declaration.strip();
    int open = text.indexOf('<');
    if (open < 0) {
      return primitive(text.toLowerCase(Locale.ROOT));
    }
    if (!text.endsWith(">") || depth > MAX_DEPTH) {
      return HiveType.unsupported(text);
    }
    String name = text.substring(0, open).strip().toLowerCase(Locale.ROOT);
    List<String> parts = split(text.substring(open + 1, text.length() - 1));
    if (name.equals("array") && parts.size() == 1) {
      return HiveType.list(parse(parts.get(0), depth + 1));
    }
    if (name.equals("map") && parts.size() == 2) {
      return HiveType.map(parse(parts.get(0), depth + 1), parse(parts.get(1), depth + 1));
    }
    if (name.equals("uniontype")) {
      return HiveType.union(parts.stream().map(part -> parse(part, depth + 1)).toList());
    }
    if (name.equals("struct") && parts.stream().allMatch(part -> nameEnd(part) > 0)) {
      return HiveType.struct(parts.stream().map(part -> field(part, depth + 1)).toList());
    }
    return HiveType.unsupported(text);
  }

  private static Field field(String text, int depth) {
    int colon = nameEnd(text);
    String name = text.substring(0, colon).strip();
    if (name.length() > 1 && name.startsWith("`") && name.endsWith("`")) {
      name = name.substring(1, name.length() - 1).replace("``", "`");
    }
    String type = text.substring(colon + 1).strip();
    Matcher commented = COMMENT.matcher(type);
    return commented.matches() && !commented.group(1).contains("<")
        ? new Field(name, parse(commented.group(1), depth), commented.group(2))
        : new Field(name, parse(type, depth), null);
  }

  private static int nameEnd(String field) {
    boolean quoted = false;
    for (int i = 0; i < field.length(); i++) {
      quoted ^= field.charAt(i) == '`';
      if (!quoted && field.charAt(i) == ':') {
        return i;
      }
    }
    return -1;
  }

  /** Splits at the commas that lie outside brackets and quotes. */
  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '`' || c == '\'') {
        quote = c;
      } else if (c == '<' || c == '(') {
        depth++;
      } else if (c == '>' || c == ')') {
        depth--;
      } else if (c == ',' && depth == 0) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static HiveType primitive(String text) {
    Matcher match = PRIMITIVE.matcher(text);
    if (!match.matches()) {
      return HiveType.unsupported(text);
    }
    int size = match.group(2) == null ? 0 : Integer.parseInt(match.group(2));
    int scale = match.group(3) == null ? 0 : Integer.parseInt(match.group(3));
    return switch (match.group(1)) {
      case "boolean" -> plain(Kind.BOOLEAN, "boolean");
      case "tinyint", "byte" -> plain(Kind.TINYINT, "tinyint");
      case "smallint", "short" -> plain(Kind.SMALLINT, "smallint");
      case "int", "integer" -> plain(Kind.INT, "int");
      case "bigint", "long" -> plain(Kind.BIGINT, "bigint");
      case "float" -> plain(Kind.FLOAT, "float");
      case "double", "double precision" -> plain(Kind.DOUBLE, "double");
      case "decimal", "numeric" -> decimal(size == 0 ? 10 : size, scale);
      case "string" -> plain(Kind.STRING, "string");
      case "char" -> new HiveType(Kind.CHAR, size, 0, List.of(), "char(" + size + ")");
      case "varchar" ->
          size == 0
              ? plain(Kind.STRING, "string")
              : new HiveType(Kind.VARCHAR, size, 0, List.of(), "varchar(" + size + ")");
      case "binary" -> plain(Kind.BINARY, "binary");
      case "date" -> plain(Kind.DATE, "date");
      case "timestamp" -> plain(Kind.TIMESTAMP, "timestamp");
      case "timestamp_ntz" -> plain(Kind.WALL_CLOCK, "timestamp_ntz");
      case "timestamp with local time zone" -> plain(Kind.INSTANT, match.group(1));
      default -> HiveType.unsupported(text);
    };
  }

  private static HiveType decimal(int precision, int scale) {
    String text = "decimal(" + precision + "," + scale + ")";
    return precision > 38 || scale > precision
        ? HiveType.unsupported(text)
        : new HiveType(Kind.DECIMAL, precision, scale, List.of(), text);
  }

  private static HiveType plain(Kind kind, String text) {
    return new HiveType(kind, 0, 0, List.of(), text);
  }
}
