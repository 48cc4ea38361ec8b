package dev.calve.catalog.commit;

import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Iceberg's columns as its own catalogs write them into an entry. */
public final class HiveTypes {
  private static final int LONGEST_COMMENT = 255;

  private HiveTypes() {}

  public static String name(Type type) {
    return switch (type.typeId()) {
      case INTEGER -> "int";
      case LONG -> "bigint";
      case TIME, UUID -> "string";
      case TIMESTAMP, TIMESTAMP_NANO -> "timestamp";
      case FIXED -> "binary";
      case DECIMAL -> type.toString().replace(" ", "");
      case STRUCT ->
          type.asStructType().fields().stream()
              .map(field -> field.name() + ":" + name(field.type()))
              .collect(Collectors.joining(",", "struct<", ">"));
      case LIST -> "array<" + name(type.asListType().elementType()) + ">";
      case MAP ->
          "map<"
              + name(type.asMapType().keyType())
              + ","
              + name(type.asMapType().valueType())
              + ">";
      default -> type.typeId().name().toLowerCase(Locale.ROOT);
    };
  }

  /** As much of the comment as a catalog holds. The Iceberg schema has all of it. */
  public static @Nullable String comment(Types.NestedField field) {
    String comment = field.doc();
    if (comment == null || comment.length() <= LONGEST_COMMENT) {
      return comment;
    }
    boolean splitsPair = Character.isHighSurrogate(comment.charAt(LONGEST_COMMENT - 1));
    return comment.substring(0, splitsPair ? LONGEST_COMMENT - 1 : LONGEST_COMMENT);
  }
}
