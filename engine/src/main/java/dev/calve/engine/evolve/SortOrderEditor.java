package dev.calve.engine.evolve;

import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.evolve.SortTerm;
import dev.calve.engine.api.BlockedException;
import java.util.List;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

/** Gives a table the sort order that a user wrote. */
public final class SortOrderEditor {
  private SortOrderEditor() {}

  /**
   * Returns the same metadata if it has that order already. Throws {@link BlockedException} if the
   * order does not fit the table.
   */
  public static TableMetadata edit(TableMetadata table, String sortBy) {
    SortOrder.Builder builder = SortOrder.builderFor(table.schema());
    try {
      for (SortTerm term : SortTerm.parseOrder(sortBy)) {
        builder.sortBy(
            sortable(table.schema(), term.column()),
            term.descending() ? SortDirection.DESC : SortDirection.ASC,
            term.nullsFirst() ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST);
      }
    } catch (InvalidChangeException invalid) {
      throw new BlockedException(List.of(invalid.finding()));
    }
    SortOrder order = builder.build();
    return order.sameOrder(table.sortOrder()) ? table : table.replaceSortOrder(order);
  }

  private static String sortable(Schema schema, ColumnPath column) {
    NestedField field = IcebergColumns.require(schema, column);
    if (!field.type().isPrimitiveType()
        || IcebergColumns.ancestry(schema, field.fieldId()).stream()
            .anyMatch(outer -> outer.type().isListType() || outer.type().isMapType())) {
      throw new InvalidChangeException(
          "Cannot sort by %s: it is not one plain value in each row.".formatted(column),
          "Name a column of a primitive type, or such a field of a struct.");
    }
    return schema.findColumnName(field.fieldId());
  }
}
