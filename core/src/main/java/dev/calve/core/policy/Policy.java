package dev.calve.core.policy;

import dev.calve.core.table.TableName;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which tables calve works on unasked, and how.
 *
 * @param maxCutoversPerDay null for no limit
 */
public record Policy(@Nullable Integer maxCutoversPerDay, List<Rule> rules) {
  /** Every table is only observed. */
  public static final Policy NONE = new Policy(null, List.of());

  /**
   * Reads a policy file. A mistake is a usage error that names the line.
   *
   * @param source the file's name, for messages
   */
  public static Policy parse(byte[] content, String source) {
    return PolicyParser.parse(Setting.document(content, source));
  }

  public static Policy parse(String text, String source) {
    return parse(text.getBytes(StandardCharsets.UTF_8), source);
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
