package dev.calve.engine.evolve;

import dev.calve.core.evolve.ColumnChanges;
import dev.calve.core.evolve.ColumnChanges.Move;
import dev.calve.core.evolve.ColumnChanges.Rename;
import dev.calve.core.evolve.ColumnChanges.TypedColumn;
import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.evolve.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Applies one request's column changes to a table's metadata, in memory. */
final class SchemaEditor {
  private final TableMetadata base;
  private final boolean declared;
  private final Draft draft;
  private final SchemaChecks checks;
  private final List<String> changes = new ArrayList<>();

  private SchemaEditor(TableMetadata base, boolean declared) {
    this.base = base;
    this.declared = declared;
    this.draft = new Draft(base);
    this.checks = new SchemaChecks(base);
  }

  /**
   * Applies the changes. If a policy declared them, those that are already in place are skipped.
   */
  static MetadataEdit edit(TableMetadata base, ColumnChanges wanted, boolean declared) {
    SchemaEditor editor = new SchemaEditor(base, declared);
    wanted.drops().forEach(editor::drop);
    editor.renameAll(wanted.renames());
    wanted.adds().forEach(editor::add);
    wanted
        .retypes()
        .forEach(retype -> editor.retype(editor.require(retype.column()), retype.type()));
    editor.moveAll(wanted.moves());
    return editor.result();
  }

  private MetadataEdit result() {
    if (draft.schema().sameSchema(base.schema())) {
      return new MetadataEdit(base, List.of());
    }
    checks.checkStructs(draft.schema());
    // Files without field ids keep the names they were written with, so their mapping must never
    // change. Iceberg would hand a reused name, and its old values, to the new column.
    Map<String, String> properties = new HashMap<>(draft.current().properties());
    properties.computeIfPresent(
        TableProperties.DEFAULT_NAME_MAPPING, (key, updated) -> base.properties().get(key));
    return new MetadataEdit(
        base.updateSchema(draft.schema()).replaceProperties(properties), changes);
  }

  private void drop(ColumnPath path) {
    if (declared && find(path).isEmpty()) {
      return;
    }
    NestedField field = require(path);
    checks.checkDrop(draft.schema(), field);
    update("drop column " + name(field), schema -> schema.deleteColumn(name(field)));
  }

  /** Applies all renames in one update, so that two columns can swap their names. */
  private void renameAll(List<Rename> renames) {
    Schema before = draft.schema();
    Map<Integer, String> names = new LinkedHashMap<>();
    for (Rename rename : renames) {
      if (declared && alreadyRenamed(rename)) {
        continue;
      }
      NestedField field = require(rename.column());
      checks.checkStructField(before, field, "rename");
      if (names.put(field.fieldId(), rename.name()) != null) {
        throw new InvalidChangeException(
            "%s is renamed twice.".formatted(name(field)), "Keep one of the two.");
      }
    }
    names
        .entrySet()
        .removeIf(rename -> before.findField(rename.getKey()).name().equals(rename.getValue()));
    if (names.isEmpty()) {
      return;
    }
    names.forEach(
        (id, name) -> {
          ColumnPath parent = IcebergColumns.path(before, id).parent();
          List<String> others =
              siblings(parent).stream()
                  .filter(other -> other.fieldId() != id)
                  .map(other -> names.getOrDefault(other.fieldId(), other.name()))
                  .toList();
          checks.checkNameIsFree(parent.child(name), others, id);
          changes.add("rename column %s to %s".formatted(before.findColumnName(id), name));
        });
    draft.apply(
        "rename these columns",
        table -> {
          UpdateSchema update = table.updateSchema();
          names.forEach((id, name) -> update.renameColumn(before.findColumnName(id), name));
          update.commit();
        });
  }

  /** Whether a rename was made earlier. Another column may have taken the old name since. */
  private boolean alreadyRenamed(Rename rename) {
    Optional<NestedField> target =
        find(rename.target()).filter(field -> field.name().equals(rename.name()));
    if (find(rename.column()).isEmpty()) {
      return target.isPresent()
          || base.schemas().stream()
              .anyMatch(old -> IcebergColumns.find(old, rename.column()).isPresent());
    }
    return target.isPresent()
        && base.schemas().stream()
            .map(old -> old.findField(target.get().fieldId()))
            .anyMatch(old -> old != null && old.name().equalsIgnoreCase(rename.column().last()));
  }

  private void add(TypedColumn add) {
    ColumnPath parent =
        add.column().parent().names().isEmpty()
            ? add.column().parent()
            : struct(require(add.column().parent()));
    ColumnPath path = parent.child(add.column().last());
    Type type = IcebergColumns.toIceberg(add.type());
    if (declared
        && IcebergColumns.find(draft.schema(), path)
            .filter(field -> isSameOrWidened(type, field.type()))
            .isPresent()) {
      return;
    }
    checks.checkNameIsFree(path, siblings(parent).stream().map(NestedField::name).toList(), -1);
    update(
        "add column %s %s".formatted(path, add.type()),
        schema ->
            schema.addColumn(
                parent.names().isEmpty() ? null : parent.toString(), path.last(), type));
  }

  private static boolean isSameOrWidened(Type added, Type now) {
    return now.isPrimitiveType()
        ? TypeUtil.isPromotionAllowed(added, now.asPrimitiveType())
        : added.typeId() == now.typeId();
  }

  /** The struct that a field is, or that it holds as a list's element or a map's value. */
  private ColumnPath struct(NestedField field) {
    if (field.type().isStructType()) {
      return IcebergColumns.path(draft.schema(), field.fieldId());
    }
    if (!field.type().isNestedType()) {
      throw new InvalidChangeException(
          "%s is of type %s, and holds no fields.".formatted(name(field), field.type()),
          "Add the field to a struct.");
    }
    List<NestedField> members = field.type().asNestedType().fields();
    return struct(members.get(members.size() - 1));
  }

  private void retype(NestedField field, ColumnType wanted) {
    Type from = field.type();
    Type to = IcebergColumns.toIceberg(wanted);
    if (from.isNestedType()
        && from.typeId() == to.typeId()
        && memberNames(from).equals(memberNames(to))) {
      for (int i = 0; i < wanted.members().size(); i++) {
        retype(from.asNestedType().fields().get(i), wanted.members().get(i).type());
      }
    } else if (wanted.approximate()) {
      throw new InvalidChangeException(
          "%s cannot become a tinyint, a smallint or a string of limited length: Iceberg has no such types."
              .formatted(name(field)),
          "Use int, long or string.");
    } else if (!to.isPrimitiveType() || !TypeUtil.isPromotionAllowed(from, to.asPrimitiveType())) {
      throw new InvalidChangeException(
          "%s cannot change from %s to %s: Iceberg only widens int to long, float to double, and a decimal's precision."
              .formatted(name(field), from, wanted),
          "Add a column of the new type, fill it, and drop the old one.");
    } else if (!from.equals(to)) {
      update(
          "widen column %s from %s to %s".formatted(name(field), from, to),
          schema -> schema.updateColumn(name(field), to.asPrimitiveType()));
    }
  }

  private static List<String> memberNames(Type type) {
    return type.asNestedType().fields().stream()
        .map(f -> f.name().toLowerCase(Locale.ROOT))
        .toList();
  }

  private void moveAll(List<Move> moves) {
    Schema before = draft.schema();
    int listed = changes.size();
    moves.forEach(this::move);
    List<String> once = List.copyOf(changes);
    // A policy's moves are applied again at each reconcile, so repeat them until the order is
    // stable.
    for (int pass = 0; declared && !moves.isEmpty(); pass++) {
      Schema previous = draft.schema();
      moves.forEach(this::move);
      if (previous.sameSchema(draft.schema())) {
        break;
      }
      if (pass > moves.size()) {
        throw new InvalidChangeException(
            "The declared moves never come to rest.",
            "Remove the moves that contradict each other.");
      }
    }
    changes
        .subList(before.sameSchema(draft.schema()) ? listed : once.size(), changes.size())
        .clear();
  }

  private void move(Move move) {
    NestedField field = require(move.column());
    checks.checkStructField(draft.schema(), field, "move");
    ColumnPath after = move.after();
    if (after == null) {
      update(
          "move column %s first".formatted(name(field)), schema -> schema.moveFirst(name(field)));
    } else {
      String other = name(require(after));
      update(
          "move column %s after %s".formatted(name(field), other),
          schema -> schema.moveAfter(name(field), other));
    }
  }

  private void update(String change, UnaryOperator<UpdateSchema> update) {
    draft.apply(change, table -> update.apply(table.updateSchema()).commit());
    changes.add(change);
  }

  /** Finds a field by its current name, or else by the name that it had before this request. */
  private Optional<NestedField> find(ColumnPath path) {
    return IcebergColumns.find(draft.schema(), path)
        .or(
            () ->
                IcebergColumns.find(base.schema(), path)
                    .map(old -> draft.schema().findField(old.fieldId())));
  }

  private NestedField require(ColumnPath path) {
    return find(path).orElseThrow(() -> IcebergColumns.unknown(draft.schema(), path));
  }

  private String name(NestedField field) {
    return draft.schema().findColumnName(field.fieldId());
  }

  private List<NestedField> siblings(ColumnPath parent) {
    return parent.names().isEmpty()
        ? draft.schema().columns()
        : require(parent).type().asNestedType().fields();
  }
}
