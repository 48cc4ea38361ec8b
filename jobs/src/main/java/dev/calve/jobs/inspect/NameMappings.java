package dev.calve.jobs.inspect;

import dev.calve.core.finding.Code;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.schema.TargetSchema;
import dev.calve.jobs.shape.Match;
import dev.calve.jobs.shape.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the names under which files hold each column into one name mapping. A name can lead to
 * only one column, so a shape that needs it to lead elsewhere cannot be referenced.
 */
public final class NameMappings {
  private static final int NO_COLUMN = -1;

  private record Name(int parent, String text) {}

  private final TargetSchema target;
  private final Map<Name, Integer> columns = new LinkedHashMap<>();
  private final boolean fixed;

  /**
   * Starts from the names that are already in use.
   *
   * @param earlier the mapping that files already referenced rely on
   * @param unmapped the columns that those files hold unseen, from {@link #unmappedNames}
   * @param fixed whether no name may be added
   */
  public NameMappings(
      TargetSchema target, @Nullable NameMapping earlier, List<String> unmapped, boolean fixed) {
    this.target = target;
    this.fixed = fixed;
    for (String name : unmapped) {
      int colon = name.indexOf(':');
      columns.put(
          new Name(Integer.parseInt(name.substring(0, colon)), name.substring(colon + 1)),
          NO_COLUMN);
    }
    addOwnNames(target.row());
    if (earlier != null) {
      addEarlier(Target.ROW, earlier.asMappedFields());
    }
  }

  /** Adds a shape's names, or says why they cannot be added. */
  public Optional<FileProblem> add(Shape shape) {
    if (shape.row().any(column -> column.id() != null)) {
      return Optional.empty();
    }
    Map<Name, Integer> needed = new LinkedHashMap<>();
    Match.of(target.row(), shape)
        .found()
        .filter(match -> match.target().type().isStructType())
        .forEach(
            struct -> {
              int parent = struct.target().id();
              struct
                  .spare()
                  .forEach(spare -> needed.put(new Name(parent, spare.name()), NO_COLUMN));
              struct.children().stream()
                  .filter(child -> child.stored() != null)
                  .forEach(
                      child ->
                          needed.put(
                              new Name(parent, child.present().name()), child.target().id()));
            });
    for (Map.Entry<Name, Integer> name : needed.entrySet()) {
      int known = columns.getOrDefault(name.getKey(), fixed ? NO_COLUMN : name.getValue());
      if (known != name.getValue()) {
        return Optional.of(
            new FileProblem(
                Code.COLUMN_MAPPING,
                "its column '%s' is not the one that this name means in other files"
                    .formatted(name.getKey().text())));
      }
    }
    columns.putAll(needed);
    return Optional.empty();
  }

  public List<String> unmappedNames() {
    return columns.entrySet().stream()
        .filter(name -> name.getValue() == NO_COLUMN)
        .map(name -> name.getKey().parent() + ":" + name.getKey().text())
        .toList();
  }

  public NameMapping mapping() {
    Map<Integer, List<String>> names = new HashMap<>();
    columns.forEach(
        (name, id) -> names.computeIfAbsent(id, absent -> new ArrayList<>()).add(name.text()));
    // The partition's value counts, so a file's column of that name must stay unseen in every
    // engine.
    for (Target key : target.partitionColumns()) {
      if (!fixed
          && columns.keySet().stream()
              .noneMatch(
                  name ->
                      name.parent() == Target.ROW && name.text().equalsIgnoreCase(key.name()))) {
        names.put(key.id(), List.of(key.name()));
      }
    }
    List<Target> all =
        Stream.concat(target.row().children().stream(), target.partitionColumns().stream())
            .toList();
    return NameMapping.of(fields(all, names));
  }

  private static MappedFields fields(List<Target> fields, Map<Integer, List<String>> names) {
    return MappedFields.of(
        fields.stream()
            .filter(field -> names.containsKey(field.id()))
            .map(
                field ->
                    MappedField.of(
                        field.id(),
                        names.get(field.id()),
                        field.children().isEmpty() ? null : fields(field.children(), names)))
            .toList());
  }

  private void addOwnNames(Target parent) {
    for (Target child : parent.children()) {
      columns.put(new Name(parent.id(), child.name()), child.id());
      addOwnNames(child);
    }
  }

  private void addEarlier(int parent, @Nullable MappedFields fields) {
    if (fields == null) {
      return;
    }
    for (MappedField field : fields.fields()) {
      if (fixed || target.partitionColumns().stream().noneMatch(key -> key.id() == field.id())) {
        field.names().forEach(name -> columns.put(new Name(parent, name), field.id()));
      }
      addEarlier(field.id(), field.nestedMapping());
    }
  }
}
