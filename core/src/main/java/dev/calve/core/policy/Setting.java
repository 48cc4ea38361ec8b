package dev.calve.core.policy;

import dev.calve.core.CalveException;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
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
final class Setting {
  private final String source;
  private final String key;
  private final Node node;

  private Setting(String source, String key, Node node) {
    this.source = source;
    this.key = key;
    this.node = node;
  }

  /** The whole file, in UTF-8, or in UTF-16 with a byte order mark. */
  static Setting document(byte[] content, String source) {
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
    return new Setting(source, "the policy", root);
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
    return as(word -> Spelling.choice(word, type));
  }

  boolean flag() {
    return switch (Spelling.fold(text())) {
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
  List<Setting> items() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> new Setting(source, key, item)).toList();
    }
    return isNull() ? List.of() : List.of(this);
  }

  /** A list of "name=value", or a mapping of names that the user chooses, as such a list. */
  List<Setting> assignments() {
    List<Setting> assignments = new ArrayList<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Setting item : items()) {
      if (!(item.node instanceof MappingNode mapping)) {
        assignments.add(item);
        continue;
      }
      for (NodeTuple entry : mapping.getValue()) {
        Setting name = new Setting(source, key, entry.getKeyNode());
        if (!names.add(name.text())) {
          throw name.mistake("duplicate key '%s'. Keep one of the two.".formatted(name.text()));
        }
        String value = new Setting(source, name.text(), entry.getValueNode()).text();
        Mark line = name.node.getStartMark();
        assignments.add(
            new Setting(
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

  private Map<String, Setting> entries(List<String> known, int merges) {
    if (!(node instanceof MappingNode mapping) || merges > 8) {
      throw mistake("%s needs keys with values, such as '%s: …'.".formatted(key, known.get(0)));
    }
    Map<String, Setting> merged = new HashMap<>();
    Map<String, Setting> own = new HashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
        for (Setting base : new Setting(source, "<<", entry.getValueNode()).items()) {
          base.entries(known, merges + 1).forEach(merged::putIfAbsent);
        }
        continue;
      }
      Setting typed = new Setting(source, "a key", entry.getKeyNode());
      String name = Spelling.nearest(typed.text(), known);
      if (!Spelling.fold(name).equals(Spelling.fold(typed.text()))) {
        throw typed.mistake("unknown key '%s'. Did you mean '%s'?".formatted(typed.text(), name));
      }
      if (own.put(name, new Setting(source, name, entry.getValueNode())) != null) {
        throw typed.mistake("duplicate key '%s'. Keep one of the two.".formatted(name));
      }
    }
    merged.putAll(own);
    return merged;
  }

  /** The keys of one mapping. */
  record Section(Setting whole, Map<String, Setting> entries) {
    Optional<Setting> find(String key) {
      return Optional.ofNullable(entries.get(key));
    }

    Setting require(String key) {
      return find(key).orElseThrow(() -> whole.mistake("the key '%s' is missing.".formatted(key)));
    }

    <E extends Enum<E>> E choice(String key, E otherwise) {
      return find(key).map(value -> value.choice(otherwise.getDeclaringClass())).orElse(otherwise);
    }

    <T> Optional<T> read(String key, Function<String, T> reader) {
      return find(key).map(value -> value.as(reader));
    }

    List<Setting> items(String key) {
      return find(key).map(Setting::items).orElse(List.of());
    }
  }
}
