package dev.calve.cli.assess;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.policy.Rule;
import dev.calve.core.request.Options;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.Readiness;
import dev.calve.core.warehouse.TableSummary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The waves as a policy that only observes. It names each table, so it takes in no later one. */
final class WavePolicy {
  private static final String HEADER =
      """
      # The waves that calve assess proposes, the safest first. These rules only observe.
      # To start a wave, set its mode to enforce. Blocked tables are in no wave.
      """;

  private WavePolicy() {}

  /** {@code options} are those of the assessment, without which a table might not be ready. */
  static String text(WarehousePlan plan, Options options) {
    StringBuilder yaml =
        new StringBuilder(HEADER).append(plan.anyWave() ? "rules:\n" : "rules: []\n");
    for (WarehousePlan.WaveRow wave : plan.waves()) {
      yaml.append(
          "\n  # %s. %s\n  # %s\n"
              .formatted(wave.heading(), wave.figures(), wave.proposal().reason()));
      for (Readiness readiness : List.of(Readiness.READY, Readiness.REWRITE)) {
        List<TableSummary> tables =
            wave.members().stream().filter(table -> table.readiness() == readiness).toList();
        if (!tables.isEmpty()) {
          yaml.append("  - mode: observe\n    convert: in-place\n");
          keys(options, readiness).forEach(key -> yaml.append("    ").append(key).append('\n'));
          yaml.append("    tables:\n");
          tables.forEach(table -> yaml.append("      - ").append(name(table.table())).append('\n'));
        }
      }
    }
    return yaml.toString();
  }

  /** Whether a file is a policy that a service may be acting on. */
  static boolean enforcedIn(Path file) {
    try {
      return Files.isRegularFile(file)
          && PolicyPreview.read(file).policy().rules().stream()
              .anyMatch(rule -> rule.mode() == Rule.Mode.ENFORCE);
    } catch (CalveException noPolicy) {
      return false;
    }
  }

  /** The options' JSON fields are named as a rule's keys, and JSON values are YAML. */
  private static List<String> keys(Options options, Readiness readiness) {
    JsonNode defaults = Json.mapper().valueToTree(Options.DEFAULTS);
    ObjectNode given = Json.mapper().valueToTree(options);
    given.put("allowRewrite", readiness == Readiness.REWRITE);
    return given.properties().stream()
        .filter(key -> !key.getValue().equals(defaults.get(key.getKey())))
        .map(key -> key.getKey() + ": " + key.getValue())
        .toList();
  }

  /** A policy splits names at commas, and YAML refuses some characters; a ? stands for each. */
  private static String name(TableName table) {
    String name = table.toString();
    return name.matches("[a-z_]\\w*\\.\\w+") ? name : Json.text(name.replaceAll("[,*\\p{C}]", "?"));
  }
}
