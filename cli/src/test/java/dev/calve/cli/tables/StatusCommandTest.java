package dev.calve.cli.tables;

import static dev.calve.cli.ScriptedEngine.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.cli.ScriptedEngine;
import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Client;
import dev.calve.core.status.Kind;
import dev.calve.core.status.Phase;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusCommandTest {
  private static final Finding LATE = Finding.blocker(Code.LATE_FILES, "Late.", "Sync.");
  private static final Finding TEXT = Finding.blocker(Code.FILE_FORMAT, "Text.", "Rewrite.");

  private final ScriptedEngine engine =
      new ScriptedEngine()
          .with(status("a.fine", Phase.CONVERTED))
          .with(status("a.late", Phase.CONVERTED, LATE))
          .with(status("a.text", Phase.BLOCKED, TEXT))
          .with(status("a.view", Phase.HIVE).withKind(Kind.VIEW));

  @Test
  void aGlobGetsALineForEachTable() {
    assertThat(engine.calve("status").out().lines().map(line -> line.replaceAll(" +", " ")))
        .containsExactly(
            "TABLE PHASE FORMAT OWNER FINDINGS",
            "a.fine converted iceberg billing",
            "a.late converted iceberg billing LATE_FILES",
            "a.text blocked hive billing FILE_FORMAT",
            "a.view hive view billing",
            "4 tables: 2 converted, 1 blocked, 1 view. calve status TABLE explains a finding.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--phase CONVERTED | a.fine a.late | 3",
        "--phase hive,blocked | a.text a.view | 3",
        "--phase hive --phase rolled-back --owner Billing | a.view | 0",
        "--phase converted --finding late_files | a.late | 3",
        "--owner nobody | '' | 0",
        "a.late a.fine --phase hive | '' | 0"
      })
  void filtersNarrowTheOutputAndTheCheck(String filters, String tables, int exit) {
    ScriptedEngine.Run run = engine.calve(("status --json --check " + filters).split(" "));

    assertThat(String.join(" ", Json.read(run.out(), JsonNode.class).findValuesAsText("table")))
        .isEqualTo(tables);
    assertThat(run.exit()).isEqualTo(exit);
  }

  @ParameterizedTest
  @CsvSource({"--phase, done, rolled-back", "--finding, LATE_FILE, Did you mean LATE_FILES?"})
  void aWrongFilterIsWrongUsage(String option, String value, String message) {
    ScriptedEngine.Run run = engine.calve("status", option, value);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  void aNamedTableShowsItsClients() {
    Client client =
        new Client(
            "prod", "etl", Client.Direction.WRITER, Instant.EPOCH, Client.Ready.NO, "Too old.");
    engine.with(status("a.fine", Phase.HIVE).withClients(List.of(client)));

    assertThat(engine.calve("status", "a.fine").out())
        .containsPattern("prod/etl +writer +1970-01-01T00:00:00Z +no. Too old.");
  }
}
