package dev.calve.e2e.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.sandbox.process.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A script that builds one old Hive table. docs/scenarios.md describes the format.
 *
 * @param shared what {@code ${shared}} stands for
 */
record LegacyCase(
    String name, List<String> notes, List<String> statements, Path folder, Path shared) {
  /**
   * The cases in the folder {@code calve.cases} whose names contain a match of {@code calve.case}.
   */
  static List<LegacyCase> chosen() throws IOException {
    String given = System.getProperty("calve.cases");
    Path folder =
        Checkout.root()
            .resolve(given == null ? "e2e/src/test/resources/legacy-tables" : given)
            .normalize();
    Path shared = given == null ? Checkout.root().resolveSibling("shared") : folder.getParent();
    Pattern filter = Pattern.compile(System.getProperty("calve.case", ""));
    List<LegacyCase> cases = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".sql")).sorted().toList()) {
        String name = file.getFileName().toString().replaceFirst("\\.sql$", "");
        if (filter.matcher(name).find()) {
          cases.add(parse(name, Files.readString(file), folder, shared));
        }
      }
    }
    assertThat(cases).as("cases in %s that match '%s'", folder, filter).isNotEmpty();
    return cases;
  }

  static LegacyCase parse(String name, String script, Path folder, Path shared) {
    List<String> notes = new ArrayList<>();
    List<String> statements = new ArrayList<>();
    StringBuilder statement = new StringBuilder();
    for (String line :
        script.replaceFirst("^\uFEFF", "").lines().map(String::stripTrailing).toList()) {
      if (statement.isEmpty() && (line.isEmpty() || line.strip().startsWith("--"))) {
        notes.add(line.replaceFirst("^\\s*--\\s*", ""));
      } else if (line.endsWith(";")) {
        statements.add(statement.append(line, 0, line.length() - 1).toString().strip());
        statement.setLength(0);
      } else {
        statement.append(line).append('\n');
      }
    }
    if (!statement.isEmpty()) {
      throw new IllegalArgumentException(name + " ends without a semicolon: " + statement);
    }
    return new LegacyCase(name, notes, statements, folder, shared);
  }

  boolean refusalAllowed() {
    return notes.contains("outcome: refusal allowed") || refusalRequired();
  }

  boolean refusalRequired() {
    return notes.contains("outcome: refused");
  }

  boolean plain() {
    return name.startsWith("plain-") || notes.contains("outcome: no rewrite");
  }

  boolean paddingMayDiffer() {
    return notes.contains("compare: without trailing spaces");
  }

  /** The codes that the run without rewriting must report. */
  List<String> findings() {
    return notes.stream()
        .filter(note -> note.startsWith("finding: "))
        .map(note -> note.substring("finding: ".length()))
        .toList();
  }

  /** Puts the folders in. The files that were made for the cases lie beside them. */
  String withFolders(String text) {
    return text.replace("${shared}/legacy-tables", folder.toString())
        .replace("${shared}", shared.toString());
  }

  boolean lacksFiles() {
    return mentions("\\$\\{shared}/public-files")
        && !Files.isDirectory(shared.resolve("public-files"));
  }

  /** Whether the machine's zone could matter. */
  boolean hasTimes() {
    return mentions("(?i)\\b(timestamp|date)\\b");
  }

  private boolean mentions(String pattern) {
    return statements.stream().anyMatch(Pattern.compile(pattern).asPredicate());
  }
}
