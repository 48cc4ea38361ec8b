package dev.calve.core.policy;

import dev.calve.core.finding.Code;
import dev.calve.core.policy.Setting.Section;
import dev.calve.core.request.Options;
import dev.calve.core.table.TablePattern;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The policy file's keys. A new one is listed here, and read in the method for its mapping. */
final class PolicyParser {
  static final List<String> POLICY_KEYS = List.of("rules", "maxCutoversPerDay");
  static final List<String> RULE_KEYS =
      List.of(
          "tables",
          "convert",
          "allowRewrite",
          "verify",
          "quietFor",
          "lateWrites",
          "cutover",
          "mode",
          "window",
          "accept",
          "timestamps",
          "sourceZone",
          "calendar",
          "root",
          "partitionBy",
          "refine",
          "columns",
          "rewriteOldData");

  private PolicyParser() {}

  static Policy parse(Setting document) {
    Section policy = document.section(POLICY_KEYS);
    List<Rule> rules = new ArrayList<>();
    for (Setting rule : policy.items("rules")) {
      rules.add(rule(rules.size() + 1, rule.section(RULE_KEYS)));
    }
    return new Policy(
        policy.find("maxCutoversPerDay").map(Setting::count).orElse(null), List.copyOf(rules));
  }

  private static Rule rule(int number, Section rule) {
    List<TablePattern> tables = tables(rule.require("tables"));
    return new Rule(
        number,
        tables,
        rule.choice("convert", Rule.Convert.NEVER),
        options(rule),
        rule.read("quietFor", Spelling::duration).orElse(Duration.ofMinutes(5)),
        rule.choice("lateWrites", Rule.LateWrites.REPORT),
        rule.choice("cutover", Rule.Cutover.MANUAL),
        rule.choice("mode", Rule.Mode.ENFORCE),
        rule.read("window", Window::parse).orElse(null),
        EvolutionKeys.read(rule, Rule.title(number, tables)));
  }

  private static List<TablePattern> tables(Setting tables) {
    if (tables.items().isEmpty()) {
      throw tables.mistake("tables names no table.");
    }
    return tables.items().stream()
        .flatMap(item -> item.as(text -> split(text, TablePattern::parse)).stream())
        .toList();
  }

  private static Options options(Section rule) {
    Set<Code> accept = EnumSet.noneOf(Code.class);
    rule.items("accept")
        .forEach(item -> accept.addAll(item.as(t -> split(t, Code::parseAccepted))));
    return new Options(
        rule.find("allowRewrite").map(Setting::flag).orElse(false),
        rule.choice("verify", Options.DEFAULTS.verify()),
        Collections.unmodifiableSet(accept),
        rule.choice("timestamps", Options.DEFAULTS.timestamps()),
        rule.read("sourceZone", Spelling::zone).orElse(null),
        rule.choice("calendar", Options.DEFAULTS.calendar()),
        rule.find("root").map(Setting::text).orElse(null));
  }

  /** A list whose brackets were left out would otherwise be one name that matches nothing. */
  private static <T> List<T> split(String text, Function<String, T> reader) {
    return Arrays.stream(text.split(",", -1)).map(reader).toList();
  }
}
