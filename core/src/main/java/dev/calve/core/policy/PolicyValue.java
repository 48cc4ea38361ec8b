package dev.calve.core.policy;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A value in a policy file. It knows its key and its line, so that every complaint names both. */
final class PolicyValue {
  private final String source;
  private final String key;
  private final Node node;

  private PolicyValue(String source, String key, Node node) {
    this.source = source;
    this.key = key;
    this.node = node;
  }

  /** The whole file, in UTF-8, or in UTF-16 with a byte order mark. */
  static PolicyValue document(byte[] content, String source) {
    LoaderOptions limits = new LoaderOptions();
    limits.setMaxAliasesForCollections(10_000);
    Node root;
    try {
      root = new Yaml(limits).compose(new UnicodeReader(new ByteArrayInputStream(content)));
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark();
      String problem = (e.getContext() + " " + e.getProblem());
      throw CalveException.usage(
          "%s, line %d: this is not valid YAML: %s.%s"
              .formatted(
                  source,
                  mark == null ? 1 : mark.getLine() + 1,
                  e.getProblem().replaceAll("\\p{Cntrl}", " "),
                  problem.contains("alias") ? " Quote a pattern that begins with *." : ""));
    } catch (YAMLException e) {
      throw CalveException.usage(
          "%s is not YAML in UTF-8: %s".formatted(source, CalveException.describe(e)));
    }
    if (root == null) {
      throw CalveException.usage(
          "%s is empty. For a policy that only observes, write 'rules: []'.".formatted(source));
    }
    return new PolicyValue(source, "the policy", root);
  }

  CalveException mistake(String problem) {
    return CalveException.usage(
        "%s, line %d: %s".formatted(source, node.getStartMark().getLine() + 1, problem));
  }

  /** Reads a single value. The reader's usage errors gain the line and the key. */
  <T> T as(Function<String, T> reader) {
    if (!(node instanceof ScalarNode scalar) || scalar.getValue().isBlank() || isNull()) {
      throw mistake(key + " needs a single value.");
    }
    try {
      return reader.apply(scalar.getValue().strip());
    } catch (CalveException e) {
      throw mistake(key + ": " + e.getMessage());
    }
  }

  String text() {
    return as(text -> text);
  }

  <E extends Enum<E>> E choice(Class<E> type) {
    return as(word -> UserInput.choice(word, type));
  }

  boolean flag() {
    return switch (UserInput.fold(text())) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw mistake("%s: '%s' is neither true nor false.".formatted(key, text()));
    };
  }

  int count() {
    if (!text().matches("\\d{1,9}|\\d{1,3}([,_]\\d{3}){1,2}")) {
      throw mistake("%s: '%s' is not a whole number of 0 or more.".formatted(key, text()));
    }
    return Integer.parseInt(text().replaceAll("[,_]", ""));
  }

  /** A list's items. One value stands for a list of one. */
  List<PolicyValue> items() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> new PolicyValue(source, key, item)).toList();
    }
    return isNull() ? List.of() : List.of(this);
  }

  /** A list of "name=value", or a mapping of names that the user chooses, as such a list. */
  List<PolicyValue> assignments() {
    List<PolicyValue> assignments = new ArrayList<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (PolicyValue item : items()) {
      if (!(item.node instanceof MappingNode mapping)) {
        assignments.add(item);
        continue;
      }
      for (NodeTuple entry : mapping.getValue()) {
        PolicyValue name = new PolicyValue(source, key, entry.getKeyNode());
        if (!names.add(name.text())) {
          throw name.mistake("duplicate key '%s'. Keep one of the two.".formatted(name.text()));
        }
        String value = new PolicyValue(source, name.text(), entry.getValueNode()).text();
        Mark line = name.node.getStartMark();
        assignments.add(
            new PolicyValue(
                source,
                key,
                new ScalarNode(
                    Tag.STR,
                    name.text() + "=" + value,
                    line,
                    line,
                    DumperOptions.ScalarStyle.PLAIN)));
      }
    }
    return assignments;
  }

  /** A mapping of names that the user chooses, in lower case, to values of any form. */
  Map<String, PolicyValue> byName() {
    if (!(node instanceof MappingNode mapping)) {
      throw mistake(key + " needs names with values, such as 'billing: …'.");
    }
    Map<String, PolicyValue> values = new HashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      PolicyValue name = new PolicyValue(source, key, entry.getKeyNode());
      PolicyValue value = new PolicyValue(source, name.text(), entry.getValueNode());
      if (values.put(name.text().toLowerCase(Locale.ROOT), value) != null) {
        throw name.mistake("duplicate key '%s'. Keep one of the two.".formatted(name.text()));
      }
    }
    return values;
  }

  /** Runs a check of the whole value. Its usage errors gain the line and the key. */
  void check(Runnable check) {
    try {
      check.run();
    } catch (CalveException e) {
      throw mistake(key + ": " + e.getMessage());
    }
  }

  boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  /** A mapping in which only these keys may stand, each at most once. */
  Section section(List<String> known) {
    return new Section(this, entries(known, 0));
  }

  private Map<String, PolicyValue> entries(List<String> known, int merges) {
    if (!(node instanceof MappingNode mapping) || merges > 8) {
      throw mistake("%s needs keys with values, such as '%s: …'.".formatted(key, known.get(0)));
    }
    Map<String, PolicyValue> merged = new HashMap<>();
    Map<String, PolicyValue> own = new HashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
        for (PolicyValue base : new PolicyValue(source, "<<", entry.getValueNode()).items()) {
          base.entries(known, merges + 1).forEach(merged::putIfAbsent);
        }
        continue;
      }
      PolicyValue typed = new PolicyValue(source, "a key", entry.getKeyNode());
      String name = UserInput.nearest(typed.text(), known);
      if (!UserInput.fold(name).equals(UserInput.fold(typed.text()))) {
        throw typed.mistake("unknown key '%s'. Did you mean '%s'?".formatted(typed.text(), name));
      }
      if (own.put(name, new PolicyValue(source, name, entry.getValueNode())) != null) {
        throw typed.mistake("duplicate key '%s'. Keep one of the two.".formatted(name));
      }
    }
    merged.putAll(own);
    return merged;
  }

  /** The keys of one mapping. */
  record Section(PolicyValue whole, Map<String, PolicyValue> entries) {
    Optional<PolicyValue> find(String key) {
      return Optional.ofNullable(entries.get(key));
    }

    PolicyValue require(String key) {
      return find(key).orElseThrow(() -> whole.mistake("the key '%s' is missing.".formatted(key)));
    }

    <E extends Enum<E>> E choice(String key, E otherwise) {
      return find(key).map(value -> value.choice(otherwise.getDeclaringClass())).orElse(otherwise);
    }

    <T> Optional<T> read(String key, Function<String, T> reader) {
      return find(key).map(value -> value.as(reader));
    }

    List<PolicyValue> items(String key) {
      return find(key).map(PolicyValue::items).orElse(List.of());
    }
  }
}
