package dev.calve.core.policy;

import static java.util.Objects.requireNonNull;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import dev.calve.core.evolve.ColumnChanges;
import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.evolve.Grain;
import dev.calve.core.evolve.PartitionTerm;
import dev.calve.core.evolve.Refine;
import dev.calve.core.policy.PolicyValue.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys of a rule that declare columns and partitioning. */
final class EvolutionKeys {
  static final List<String> COLUMN_KEYS = List.of("add", "drop", "rename", "retype", "move");
  static final List<String> REFINE_KEYS =
      List.of("column", "to", "whenPartitionsExceed", "minPartitionSize");

  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,2})?)\\s*(?:b|bytes?|([kmgtp])(i?)b?)");

  private EvolutionKeys() {}

  static @Nullable Evolution read(Section rule, String title) {
    Section columns =
        rule.find("columns")
            .map(value -> value.section(COLUMN_KEYS))
            .orElse(new Section(rule.whole(), Map.of()));
    Evolution evolution =
        new Evolution(
            changes(columns, "add", ColumnChanges.TypedColumn::parseNew),
            changes(columns, "drop", ColumnPath::parse),
            changes(columns, "rename", ColumnChanges.Rename::parse),
            changes(columns, "retype", ColumnChanges.TypedColumn::parse),
            changes(columns, "move", ColumnChanges.Move::parse),
            rule.find("partitionBy").map(EvolutionKeys::spec).orElse(null),
            rule.find("rewriteOldData").map(PolicyValue::flag).orElse(false),
            rule.find("refine").map(value -> refine(value.section(REFINE_KEYS))).orElse(null),
            title);
    columns.whole().check(() -> evolution.columns().checkRepeatable());
    rule.find("refine").ifPresent(refine -> refine.check(() -> checkRefinable(evolution)));
    return evolution.asksAnything() ? evolution : null;
  }

  /** Otherwise partitionBy would undo each refinement. */
  private static void checkRefinable(Evolution evolution) {
    Refine refine = requireNonNull(evolution.refine());
    ColumnPath column = ColumnPath.parse(refine.column());
    if (evolution
        .spec()
        .filter(terms -> terms.stream().noneMatch(t -> t.timeOf(column)))
        .isPresent()) {
      throw CalveException.usage(
          "partitionBy must hold the grain to start from, such as day(%s).".formatted(column));
    }
  }

  private static List<String> changes(Section columns, String key, Consumer<String> parser) {
    List<String> changes = new ArrayList<>();
    for (PolicyValue change : columns.find(key).map(PolicyValue::assignments).orElse(List.of())) {
      String text = change.text();
      change.check(() -> parser.accept(text));
      changes.add(text);
    }
    return List.copyOf(changes);
  }

  private static String spec(PolicyValue setting) {
    if (setting.isNull()) {
      throw setting.mistake("partitionBy needs a list. For no partitions, write [].");
    }
    // YAML splits [bucket(16, id)] at its comma; joining the items mends that.
    String joined =
        setting.items().stream().map(PolicyValue::text).collect(Collectors.joining(", "));
    String spec = joined.isEmpty() ? "()" : joined;
    setting.check(() -> PartitionTerm.parseSpec(spec));
    return spec;
  }

  private static Refine refine(Section refine) {
    PolicyValue column = refine.require("column");
    column.as(ColumnPath::parse);
    return new Refine(
        column.text(),
        refine.require("to").as(EvolutionKeys::grain),
        refine.require("whenPartitionsExceed").as(EvolutionKeys::bytes),
        refine.read("minPartitionSize", EvolutionKeys::bytes).orElse(Refine.DEFAULT_MINIMUM));
  }

  private static Grain grain(String word) {
    return Grain.of(UserInput.fold(word))
        .filter(grain -> grain != Grain.YEAR)
        .orElseThrow(
            () -> CalveException.usage("'%s' is not one of month, day, hour.".formatted(word)));
  }

  private static long bytes(String text) {
    if (text.equals("0")) {
      return 0;
    }
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw CalveException.usage(
          "'%s' is not a size. Write it with a unit, as in 512MiB or 10GiB.".formatted(text));
    }
    int power = size.group(2) == null ? 0 : "kmgtp".indexOf(size.group(2)) + 1;
    return Math.round(
        Double.parseDouble(size.group(1))
            * Math.pow("i".equals(size.group(3)) ? 1024 : 1000, power));
  }
}
