package dev.calve.core.policy;

import dev.calve.core.table.TableName;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which tables calve works on unasked, and how.
 *
 * @param maxCutoversPerDay null for no limit
 * @param owners each owner's addresses, by the name in lower case
 */
public record Policy(
    @Nullable Integer maxCutoversPerDay, List<Rule> rules, Map<String, List<Address>> owners) {
  /** The largest file that the service reads. */
  public static final int MAX_BYTES = 3 << 20;

  /** Every table is only observed. */
  public static final Policy NONE = new Policy(null, List.of(), Map.of());

  /**
   * Reads a policy file. A mistake is a usage error that names the line.
   *
   * @param source the file's name, for messages
   */
  public static Policy parse(byte[] content, String source) {
    return PolicyParser.parse(PolicyValue.document(content, source));
  }

  public static Policy parse(String text, String source) {
    return parse(text.getBytes(StandardCharsets.UTF_8), source);
  }

  /** Who hears about a table: its owner, and those whom its rule names. */
  public List<Address> addressesFor(TableName table, String owner) {
    return Stream.concat(
            owners.getOrDefault(owner.toLowerCase(Locale.ROOT), List.of()).stream(),
            ruleFor(table).stream().flatMap(rule -> rule.addresses().stream()))
        .toList();
  }

  /** The first rule that matches decides. */
  public Optional<Rule> ruleFor(TableName table) {
    for (Rule rule : rules) {
      if (rule.matches(table)) {
        return Optional.of(rule);
      }
    }
    return Optional.empty();
  }
}
