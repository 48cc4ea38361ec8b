package dev.calve.engine.evolve;

import dev.calve.core.evolve.ColumnPath;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Rejects column changes that Iceberg allows, but that make a reader fail or return wrong values.
 */
final class SchemaChecks {
  private final TableMetadata base;

  SchemaChecks(TableMetadata base) {
    this.base = base;
  }

  void checkDrop(Schema schema, NestedField field) {
    checkStructField(schema, field, "drop");
    String name = schema.findColumnName(field.fieldId());
    Set<Integer> ids = TypeUtil.indexById(Types.StructType.of(field)).keySet();
    if (uses(base.spec(), ids)) {
      throw new InvalidChangeException(
          "%s cannot be dropped: the table is partitioned by it.".formatted(name),
          "Keep the column.");
    }
    if (base.specs().stream().anyMatch(spec -> uses(spec, ids))) {
      throw new InvalidChangeException(
          "%s cannot be dropped: an earlier partition spec uses it, and readers fail on a spec whose column is gone."
              .formatted(name),
          "Keep the column. Or rewrite the old data, finalize, and expire the old snapshots with clean_expired_metadata, which removes that spec.");
    }
    if (base.sortOrder().fields().stream().anyMatch(term -> ids.contains(term.sourceId()))) {
      throw new InvalidChangeException(
          "%s cannot be dropped: the table is sorted by it.".formatted(name),
          "Change the order first, with calve optimize --sort-by.");
    }
    if (schema.columns().equals(List.of(field))) {
      throw new InvalidChangeException(
          "%s is the table's last column.".formatted(name), "Add another column first.");
    }
  }

  private static boolean uses(PartitionSpec spec, Set<Integer> ids) {
    return spec.fields().stream().anyMatch(field -> ids.contains(field.sourceId()));
  }

  void checkStructField(Schema schema, NestedField field, String verb) {
    List<NestedField> ancestry = IcebergColumns.ancestry(schema, field.fieldId());
    if (ancestry.size() > 1 && !ancestry.get(ancestry.size() - 2).type().isStructType()) {
      throw new InvalidChangeException(
          "Cannot %s %s: it is part of a list or a map."
              .formatted(verb, schema.findColumnName(field.fieldId())),
          "Name the whole column, or a field of a struct.");
    }
  }

  /** Engines ignore letter case, and share one name space between columns and partition fields. */
  void checkNameIsFree(ColumnPath path, List<String> siblings, int id) {
    String name = path.toString();
    String holder = null;
    if (siblings.stream().anyMatch(path.last()::equalsIgnoreCase)) {
      holder = "another column";
    } else if (MetadataColumns.isMetadataColumn(name.toLowerCase(Locale.ROOT))) {
      holder = "one of Iceberg's metadata columns";
    } else if (base.specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .anyMatch(f -> f.name().equalsIgnoreCase(name) && !isIdentityOf(f, id))) {
      holder = "a partition field";
    }
    if (holder != null) {
      throw new InvalidChangeException(
          "The name %s would collide with %s.".formatted(name, holder), "Choose another name.");
    }
  }

  private static boolean isIdentityOf(PartitionField field, int id) {
    return field.transform().isIdentity() && field.sourceId() == id;
  }

  /**
   * Parquet tells a null struct from a present one, and a list's length, only through a field that
   * the file holds. So each struct must keep a field from every earlier schema.
   */
  void checkStructs(Schema after) {
    for (NestedField struct : TypeUtil.indexById(after.asStruct()).values()) {
      if (!struct.type().isStructType()) {
        continue;
      }
      for (Schema earlier : base.schemas()) {
        NestedField old = earlier.findField(struct.fieldId());
        if (old != null && keepsAField(old, base.schema()) && !keepsAField(old, after)) {
          throw new InvalidChangeException(
              "%s would lose the last of the fields that its older rows hold, and those rows would read wrongly."
                  .formatted(after.findColumnName(struct.fieldId())),
              "Keep one of them, or drop the whole column and add it again.");
        }
      }
    }
  }

  private static boolean keepsAField(NestedField struct, Schema schema) {
    return struct.type().asStructType().fields().stream()
        .anyMatch(f -> schema.findField(f.fieldId()) != null);
  }
}
