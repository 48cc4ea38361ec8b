package dev.calve.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Keeps the published JSON Schema in step with the parser. */
class PolicySchemaTest {
  private final JsonNode schema;

  PolicySchemaTest() throws IOException {
    schema = Json.read(Files.readString(Path.of("../docs/policy.schema.json")), JsonNode.class);
  }

  @Test
  void listsExactlyTheParsersKeys() {
    Map.of(
            "",
            PolicyParser.POLICY_KEYS,
            "/definitions/rule",
            PolicyParser.RULE_KEYS,
            "/definitions/addresses",
            PolicyParser.ADDRESS_KEYS,
            "/definitions/refine",
            EvolutionKeys.REFINE_KEYS,
            "/definitions/columns",
            EvolutionKeys.COLUMN_KEYS)
        .forEach(
            (pointer, keys) ->
                assertThat(schema.at(pointer + "/properties").fieldNames())
                    .toIterable()
                    .containsExactlyInAnyOrderElementsOf(keys));
  }

  @Test
  void itsDefaultsAndKeywordsAreTheParsers() {
    for (Map.Entry<String, JsonNode> key : schema.at("/definitions/rule/properties").properties()) {
      Function<JsonNode, Policy> with =
          value ->
              Policy.parse("rules: [{tables: a.b, %s: %s}]".formatted(key.getKey(), value), "p");
      Set<Policy> meanings = new HashSet<>();
      key.getValue().path("enum").forEach(word -> meanings.add(with.apply(word)));
      assertThat(meanings).hasSize(key.getValue().path("enum").size());
      if (key.getValue().has("default") && !key.getKey().equals("sourceZone")) {
        assertThat(with.apply(key.getValue().get("default")))
            .as(key.getKey())
            .isEqualTo(Policy.parse("rules: [{tables: a.b}]", "p"));
      }
    }
  }
}
