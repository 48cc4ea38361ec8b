package dev.calve.engine.evolve;

import dev.calve.core.UserInput;
import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.evolve.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Translates the column paths and types that users write to Iceberg's fields, and back. */
final class IcebergColumns {
  private IcebergColumns() {}

  /**
   * Finds a field in any letter case. {@code element} and {@code value} may be left out before a
   * struct's field.
   */
  static Optional<NestedField> find(Schema schema, ColumnPath path) {
    Optional<NestedField> field = Optional.empty();
    Type type = schema.asStruct();
    for (String name : path.names()) {
      field = member(type, name);
      if (field.isEmpty()) {
        break;
      }
      type = field.get().type();
    }
    return field;
  }

  private static Optional<NestedField> member(Type type, String name) {
    List<NestedField> fields = type.isNestedType() ? type.asNestedType().fields() : List.of();
    return fields.stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .min(Comparator.comparing(field -> !field.name().equals(name)))
        .or(
            () ->
                type.isListType() || type.isMapType()
                    ? member(fields.get(fields.size() - 1).type(), name)
                    : Optional.empty());
  }

  static NestedField require(Schema schema, ColumnPath path) {
    return find(schema, path).orElseThrow(() -> unknown(schema, path));
  }

  static InvalidChangeException unknown(Schema schema, ColumnPath path) {
    String nearest = UserInput.nearest(path.toString(), new TreeSet<>(schema.idToName().values()));
    return new InvalidChangeException(
        "There is no column %s.".formatted(path), "Did you mean %s?".formatted(nearest));
  }

  /** A field's ancestors and then itself. */
  static List<NestedField> ancestry(Schema schema, int id) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    List<NestedField> ancestry = new ArrayList<>();
    for (Integer at = id; at != null; at = parents.get(at)) {
      ancestry.add(0, schema.findField(at));
    }
    return ancestry;
  }

  static ColumnPath path(Schema schema, int id) {
    return new ColumnPath(ancestry(schema, id).stream().map(NestedField::name).toList());
  }

  /** The type's field ids are placeholders: Iceberg assigns fresh ones. */
  static Type toIceberg(ColumnType type) {
    return toIceberg(type, new AtomicInteger());
  }

  private static Type toIceberg(ColumnType type, AtomicInteger ids) {
    List<NestedField> members =
        type.members().stream()
            .map(
                m ->
                    NestedField.optional(ids.incrementAndGet(), m.name(), toIceberg(m.type(), ids)))
            .toList();
    return switch (type.name()) {
      case "struct" -> Types.StructType.of(members);
      case "list" -> Types.ListType.ofOptional(members.get(0).fieldId(), members.get(0).type());
      case "map" ->
          Types.MapType.ofOptional(
              members.get(0).fieldId(),
              members.get(1).fieldId(),
              members.get(0).type(),
              members.get(1).type());
      default -> Types.fromPrimitiveString(type.name());
    };
  }
}
