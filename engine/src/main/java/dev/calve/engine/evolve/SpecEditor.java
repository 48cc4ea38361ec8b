package dev.calve.engine.evolve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.calve.core.Json;
import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.evolve.PartitionTerm;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Replaces a table's whole partition spec, in memory. Existing files keep their spec. */
final class SpecEditor {
  private static final Pattern WITH_WIDTH = Pattern.compile("(\\w+)\\[(\\d+)]");

  private SpecEditor() {}

  static MetadataEdit edit(TableMetadata base, List<PartitionTerm> wanted) {
    List<PartitionTerm> terms = wanted.stream().map(term -> checked(base.schema(), term)).toList();
    List<PartitionTerm> current = terms(base.spec());
    // The same fields in another order make the same partitions.
    if (Set.copyOf(current).equals(Set.copyOf(terms))) {
      return new MetadataEdit(base, List.of());
    }
    String change = "partition by %s instead of %s".formatted(text(terms), text(current));
    Draft draft = new Draft(base);
    draft.apply(
        change,
        table -> {
          UpdatePartitionSpec update = table.updateSpec();
          // Iceberg would keep day(ts) beside a new hour(ts).
          live(base.spec())
              .filter(field -> !terms.contains(term(base.schema(), field)))
              .forEach(field -> update.removeField(field.name()));
          for (PartitionTerm term : terms) {
            if (!current.contains(term)) {
              update.addField(
                  freeName(base, term),
                  Expressions.transform(term.column().toString(), transform(term)));
            }
          }
          PartitionSpec spec =
              base.formatVersion() == 1 ? update.apply() : ordered(update.apply(), terms);
          draft.replace(base.updatePartitionSpec(spec));
        });
    return new MetadataEdit(draft.current(), List.of(change));
  }

  /**
   * Checks that the term fits its column, and returns it with the column spelled as in the schema.
   */
  static PartitionTerm checked(Schema schema, PartitionTerm term) {
    NestedField column = IcebergColumns.require(schema, term.column());
    List<NestedField> ancestry = IcebergColumns.ancestry(schema, column.fieldId());
    if (!column.type().isPrimitiveType()
        || ancestry.stream().anyMatch(f -> f.type().isListType() || f.type().isMapType())) {
      throw new InvalidChangeException(
          "Cannot partition by %s: it is not one plain value in each row.".formatted(term),
          "Choose another column.");
    }
    if (!transform(term).canTransform(column.type())) {
      throw new InvalidChangeException(
          "Cannot partition by %s: %s does not apply to the type %s."
              .formatted(term, term.transform(), column.type()),
          "hour needs a timestamp; year, month and day a date or a timestamp; truncate a number or a string.");
    }
    return new PartitionTerm(
        term.transform(), IcebergColumns.path(schema, column.fieldId()), term.width());
  }

  static List<PartitionTerm> terms(PartitionSpec spec) {
    return live(spec).map(field -> term(spec.schema(), field)).toList();
  }

  /** The spec's fields without the removed ones, which format version 1 keeps as void. */
  static Stream<PartitionField> live(PartitionSpec spec) {
    return spec.fields().stream().filter(field -> !field.transform().isVoid());
  }

  static PartitionTerm term(Schema schema, PartitionField field) {
    ColumnPath column = IcebergColumns.path(schema, field.sourceId());
    Matcher sized = WITH_WIDTH.matcher(field.transform().toString());
    return sized.matches()
        ? new PartitionTerm(sized.group(1), column, Integer.parseInt(sized.group(2)))
        : new PartitionTerm(field.transform().toString(), column, 0);
  }

  private static Transform<?, ?> transform(PartitionTerm term) {
    return Transforms.fromString(
        term.transform() + (term.width() == 0 ? "" : "[" + term.width() + "]"));
  }

  /**
   * A name for a time field whose usual name a column has taken. Otherwise null: Iceberg then names
   * the field, as in an earlier spec if one had it.
   */
  private static @Nullable String freeName(TableMetadata base, PartitionTerm term) {
    if (term.grain().isEmpty()) {
      return null;
    }
    String usual = term.column() + "_" + term.transform();
    String name = usual;
    while (base.schema().caseInsensitiveFindField(name) != null) {
      name += "_p";
    }
    return name.equals(usual) ? null : name;
  }

  /**
   * Orders the spec's fields as requested. It edits JSON because Iceberg's update puts new fields
   * last, and its builder takes no field ids.
   */
  private static PartitionSpec ordered(PartitionSpec spec, List<PartitionTerm> terms) {
    ObjectNode json = Json.read(PartitionSpecParser.toJson(spec), ObjectNode.class);
    JsonNode fields = json.get("fields");
    List<JsonNode> sorted =
        IntStream.range(0, fields.size())
            .boxed()
            .sorted(
                Comparator.comparing(i -> terms.indexOf(term(spec.schema(), spec.fields().get(i)))))
            .map(fields::get)
            .toList();
    json.putArray("fields").addAll(sorted);
    return PartitionSpecParser.fromJson(spec.schema(), json.toString());
  }

  private static String text(List<PartitionTerm> terms) {
    return terms.isEmpty()
        ? "nothing"
        : terms.stream().map(PartitionTerm::toString).collect(Collectors.joining(", "));
  }
}
