package dev.calve.engine.evolve;

import dev.calve.core.evolve.Grain;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * The fields by which a spec divides time: a transform, or the keys of a converted Hive table.
 *
 * @param positions those fields' places in the spec
 * @param period the first day of a partition's period, if it has one
 */
record TimePartitioning(
    Grain grain, Set<Integer> positions, Function<List<?>, Optional<LocalDate>> period) {
  private static final Pattern DATE =
      Pattern.compile("((?:19|20)\\d\\d)[-/_.]?(\\d\\d)(?:[-/_.]?(\\d\\d))?");
  private static final Map<Grain, String> KEY_NAMES =
      Map.of(
          Grain.YEAR,
          "year|yr|yyyy|y",
          Grain.MONTH,
          "month|mon|mm|m",
          Grain.DAY,
          "day|dd|d",
          Grain.HOUR,
          "hour|hr|hh|h");

  /**
   * Finds the spec's time fields; empty if it has none, or several candidates. Each partition is
   * given as the list of its values.
   */
  static Optional<TimePartitioning> of(
      PartitionSpec spec, IntPredicate column, Set<List<?>> partitions) {
    List<TimePartitioning> found = new ArrayList<>();
    Map<Grain, Integer> parts = new EnumMap<>(Grain.class);
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      Optional<Grain> grain = Grain.of(field.transform().toString());
      if (grain.isPresent() && column.test(field.sourceId())) {
        return Optional.of(ofOrdinal(grain.get(), i, grain.get()));
      }
      if (field.transform().isIdentity()) {
        Optional<TimePartitioning> whole =
            ofDates(i, spec.schema().findType(field.sourceId()), partitions);
        whole.ifPresent(found::add);
        for (Grain part : Grain.values()) {
          if (whole.isEmpty() && field.name().matches("(?i)(.*_)?(" + KEY_NAMES.get(part) + ")")) {
            parts.putIfAbsent(part, i);
          }
        }
      }
    }
    if (found.isEmpty()
        && parts.containsKey(Grain.YEAR)
        && (parts.containsKey(Grain.MONTH) || !parts.containsKey(Grain.DAY))) {
      found.add(ofParts(parts));
    }
    if (found.size() != 1) {
      return Optional.empty();
    }
    TimePartitioning layout = found.get(0);
    return Optional.of(
        parts.containsKey(Grain.HOUR)
            ? new TimePartitioning(Grain.HOUR, layout.positions, layout.period)
            : layout);
  }

  private static TimePartitioning ofOrdinal(Grain grain, int position, Grain counted) {
    ChronoUnit unit = ChronoUnit.valueOf(counted.name() + "S");
    return new TimePartitioning(
        grain,
        Set.of(position),
        values ->
            values.get(position) instanceof Integer n
                ? Optional.of(LocalDate.EPOCH.atStartOfDay().plus(n, unit).toLocalDate())
                : Optional.empty());
  }

  /** Recognizes one key that holds a date, or text like 2024-03-01, 20240301 or 2024-03. */
  private static Optional<TimePartitioning> ofDates(
      int position, Type type, Set<List<?>> partitions) {
    Set<Object> values =
        partitions.stream()
            .map(p -> p.get(position))
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    if (type.typeId() == Type.TypeID.DATE) {
      boolean monthly =
          values.size() > 1
              && values.stream()
                  .allMatch(day -> LocalDate.ofEpochDay((Integer) day).getDayOfMonth() == 1);
      return Optional.of(ofOrdinal(monthly ? Grain.MONTH : Grain.DAY, position, Grain.DAY));
    }
    List<Matcher> dates =
        values.stream()
            .filter(value -> date(value).isPresent())
            .map(value -> DATE.matcher(value.toString()))
            .filter(Matcher::matches)
            .toList();
    if (dates.size() * 2 <= values.size()) {
      return Optional.empty();
    }
    Grain grain = dates.stream().anyMatch(date -> date.group(3) != null) ? Grain.DAY : Grain.MONTH;
    return Optional.of(
        new TimePartitioning(grain, Set.of(position), partition -> date(partition.get(position))));
  }

  /** Combines separate keys such as year, month and day. */
  private static TimePartitioning ofParts(Map<Grain, Integer> parts) {
    return new TimePartitioning(
        Collections.max(parts.keySet()),
        Set.copyOf(parts.values()),
        values -> {
          Function<Grain, String> part =
              grain ->
                  parts.containsKey(grain) ? String.valueOf(values.get(parts.get(grain))) : "1";
          return date(part.apply(Grain.YEAR), part.apply(Grain.MONTH), part.apply(Grain.DAY));
        });
  }

  private static Optional<LocalDate> date(@Nullable Object value) {
    Matcher date = DATE.matcher(String.valueOf(value));
    return date.matches()
        ? date(date.group(1), date.group(2), Objects.requireNonNullElse(date.group(3), "1"))
        : Optional.empty();
  }

  private static Optional<LocalDate> date(String year, String month, String day) {
    try {
      return Optional.of(
          LocalDate.of(Integer.parseInt(year), Integer.parseInt(month), Integer.parseInt(day)));
    } catch (DateTimeException | NumberFormatException e) {
      return Optional.empty();
    }
  }
}
