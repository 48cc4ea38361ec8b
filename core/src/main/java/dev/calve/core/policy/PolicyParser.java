package dev.calve.core.policy;

import dev.calve.core.UserInput;
import dev.calve.core.finding.Code;
import dev.calve.core.policy.PolicyValue.Section;
import dev.calve.core.request.Options;
import dev.calve.core.table.TablePattern;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The policy file's keys. A new one is listed here, and read in the method for its mapping. */
final class PolicyParser {
  static final List<String> POLICY_KEYS = List.of("rules", "maxCutoversPerDay", "owners");

  static final List<String> ADDRESS_KEYS = UserInput.labels(Address.Channel.class);

  static final List<String> RULE_KEYS =
      List.of(
          "tables",
          "convert",
          "allowRewrite",
          "rewriteAll",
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
          "rewriteOldData",
          "mirror",
          "optimize",
          "requireReadyClients",
          "notifyBefore",
          "finalizeAfter",
          "notify");

  private PolicyParser() {}

  static Policy parse(PolicyValue document) {
    Section policy = document.section(POLICY_KEYS);
    List<Rule> rules = new ArrayList<>();
    for (PolicyValue rule : policy.items("rules")) {
      rules.add(rule(rules.size() + 1, rule.section(RULE_KEYS)));
    }
    Map<String, List<Address>> owners = new HashMap<>();
    policy
        .find("owners")
        .filter(value -> !value.isNull())
        .ifPresent(all -> all.byName().forEach((name, one) -> owners.put(name, addresses(one))));
    return new Policy(
        policy.find("maxCutoversPerDay").map(PolicyValue::count).orElse(null),
        List.copyOf(rules),
        Map.copyOf(owners));
  }

  private static Rule rule(int number, Section rule) {
    List<TablePattern> tables = tables(rule.require("tables"));
    return new Rule(
        number,
        TableSet.of(tables),
        rule.choice("convert", Rule.Convert.NEVER),
        options(rule),
        rule.read("quietFor", UserInput::duration).orElse(Duration.ofMinutes(5)),
        rule.choice("lateWrites", Rule.LateWrites.REPORT),
        rule.choice("cutover", Rule.Cutover.MANUAL),
        rule.choice("mode", Rule.Mode.ENFORCE),
        rule.read("window", Window::parse).orElse(null),
        EvolutionKeys.read(rule, Rule.title(number, tables)),
        rule.find("mirror").map(PolicyValue::flag).orElse(false),
        rule.find("optimize").map(PolicyValue::flag).orElse(false),
        new Safeguards(
            rule.find("requireReadyClients").map(PolicyValue::flag).orElse(false),
            rule.read("notifyBefore", UserInput::duration).orElse(Duration.ZERO),
            rule.read("finalizeAfter", UserInput::duration).orElse(null)),
        rule.find("notify").map(PolicyParser::addresses).orElse(List.of()));
  }

  private static List<Address> addresses(PolicyValue value) {
    Section channels = value.section(ADDRESS_KEYS);
    List<Address> addresses = new ArrayList<>();
    for (Address.Channel channel : Address.Channel.values()) {
      Function<String, Address> reader = text -> Address.parse(channel, text);
      for (PolicyValue item : channels.items(channel.label())) {
        addresses.addAll(
            channel == Address.Channel.MAIL
                ? item.as(text -> split(text, reader))
                : List.of(item.as(reader)));
      }
    }
    return List.copyOf(addresses);
  }

  private static List<TablePattern> tables(PolicyValue tables) {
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
        rule.find("allowRewrite").map(PolicyValue::flag).orElse(false),
        rule.choice("verify", Options.DEFAULTS.verify()),
        Collections.unmodifiableSet(accept),
        rule.choice("timestamps", Options.DEFAULTS.timestamps()),
        rule.read("sourceZone", UserInput::zone).orElse(null),
        rule.choice("calendar", Options.DEFAULTS.calendar()),
        rule.find("root").map(PolicyValue::text).orElse(null),
        rule.find("rewriteAll").map(PolicyValue::flag).orElse(false),
        null);
  }

  /** A list whose brackets were left out would otherwise be one name that matches nothing. */
  private static <T> List<T> split(String text, Function<String, T> reader) {
    return Arrays.stream(text.split(",", -1)).map(reader).toList();
  }
}
