package dev.calve.e2e.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.SameRows;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.spark.Rows;
import dev.calve.sandbox.spark.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** A case's table, with what it held before calve saw it. */
final class LegacyTable {
  private final LegacyCase script;
  private final Database database;
  private final Path dir;
  private final Map<String, Rows> truth = new LinkedHashMap<>();
  private final SortedMap<Path, String> files;
  private final Optional<HiveTable> entry;
  private String truthQuery;

  /** Builds it in a database of its own. */
  LegacyTable(LegacyCase script) {
    this.script = script;
    database =
        Lake.database("case_" + script.name().toLowerCase(Locale.ROOT).replaceAll("\\W", "_"));
    dir = Folders.create(database.folder().resolve("dir"));
    try (Session session = Lake.spark().hiveSession()) {
      List<String> queries = new ArrayList<>(List.of("SELECT * FROM ${t}"));
      script.statements().forEach(statement -> execute(session, statement, queries));
      session.sql(
          expand(
              truthQuery == null
                  ? "REFRESH TABLE ${t}"
                  : "CREATE TEMPORARY VIEW truth AS " + truthQuery));
      for (String query : queries) {
        truth.put(
            expand(query),
            session.sql(expand(truthQuery == null ? query : query.replace("${t}", "truth"))));
      }
    }
    files = Checksums.ofSources(database.folder());
    entry = Lake.engine().describe(TableName.parse(name()));
  }

  String name() {
    return database.table("tested");
  }

  private void execute(Session session, String statement, List<String> queries) {
    String[] words = statement.split("\\s+", 2);
    switch (words[0]) {
      case "CHECK" -> queries.add(words[1]);
      case "TRUTH" -> truthQuery = words[1];
      case "HIVE" -> session.hive(expand(words[1]));
      case "SHELL" -> shell(expand(words[1]));
      default -> session.sql(expand(statement));
    }
  }

  private void shell(String command) {
    ProcessBuilder bash = new ProcessBuilder("bash", "-c", command).directory(dir.toFile());
    try (Child child = Child.start(command, bash, Lake.folder("shell").resolve("log"))) {
      if (child.process().onExit().join().exitValue() != 0) {
        throw child.failure("failed");
      }
    }
  }

  private String expand(String text) {
    return script
        .withFolders(text)
        .replace("${t}", name())
        .replace("${s}", database.table("scratch"))
        .replace("${dir}", dir.toString());
  }

  /** Checks a run without rewriting: right with no file copied, or else blocked. */
  void checkWithoutRewrite(TableStatus status) {
    check(status, !script.plain());
    assertThat(status.findings())
        .extracting(finding -> finding.code().name())
        .containsAll(script.findings());
    if (status.phase() == Phase.CONVERTED) {
      assertThat(Lake.spark().sql("SELECT file_path FROM ice." + name() + ".files").lines())
          .as("the data files, of which none may be a copy")
          .allMatch(file -> files.containsKey(Path.of(file.replaceFirst("^file:", ""))));
    }
  }

  /** Checks a run that was allowed to rewrite. */
  void checkWithRewrite(TableStatus status) {
    check(status, script.refusalAllowed());
  }

  private void check(TableStatus status, boolean mayBeBlocked) {
    assertThat(Checksums.ofSources(database.folder())).as("the source's files").isEqualTo(files);
    if ((mayBeBlocked && status.phase() == Phase.BLOCKED) || script.refusalRequired()) {
      assertThat(status.phase()).as("%s", status).isEqualTo(Phase.BLOCKED);
      assertThat(status.findings())
          .anyMatch(finding -> finding.blocks() && !finding.remedy().isBlank());
      assertThat(Lake.engine().describe(status.table()))
          .as("a blocked table's entry")
          .isEqualTo(entry);
    } else {
      assertThat(status.phase()).as("%s", status.findings()).isEqualTo(Phase.CONVERTED);
      assertThat(Lake.engine().describe(status.table()).orElseThrow().iceberg())
          .as("the entry is Iceberg's")
          .isTrue();
      compareRows(status);
    }
  }

  private void compareRows(TableStatus status) {
    try (Session session = Lake.spark().session()) {
      truth.forEach(
          (query, expected) -> {
            Rows actual = session.sql(query);
            if (truthQuery == null && query.startsWith("SELECT * ")) {
              assertThat(actual.columns())
                  .usingElementComparator(String.CASE_INSENSITIVE_ORDER)
                  .containsExactlyElementsOf(expected.columns());
            }
            if (script.paddingMayDiffer() && !SameRows.same(actual, expected)) {
              SameRows.assertSame(query, actual, expected, text -> text.replaceFirst(" +$", ""));
              assertThat(status.findings())
                  .as("a finding that tells of the padding")
                  .anyMatch(
                      finding ->
                          finding.message().contains("CHAR")
                              || finding.code().name().contains("CHAR"));
            } else {
              SameRows.assertSame(query, actual, expected);
            }
          });
    }
  }
}
