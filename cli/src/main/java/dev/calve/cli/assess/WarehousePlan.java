package dev.calve.cli.assess;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.calve.cli.terminal.TextTable;
import dev.calve.core.Units;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.ProposedWave;
import dev.calve.core.warehouse.TableSummary;
import dev.calve.core.warehouse.Totals;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** An assessment added up: the totals and the waves. report.html reads the methods by name. */
record WarehousePlan(List<WaveRow> waves, List<Totals> databases, List<Totals> owners) {
  static WarehousePlan of(List<AssessedTable> tables) {
    List<TableSummary> summaries = tables.stream().map(AssessedTable::summary).toList();
    List<WaveRow> waves =
        ProposedWave.of(summaries).stream()
            .map(
                wave ->
                    new WaveRow(
                        wave,
                        summaries.stream()
                            .filter(table -> table.wave() == wave.wave())
                            .sorted(Comparator.comparing(TableSummary::table))
                            .toList()))
            .toList();
    return new WarehousePlan(waves, Totals.byDatabase(summaries), Totals.byOwner(summaries));
  }

  boolean anyWave() {
    return !waves.isEmpty();
  }

  List<Sheet> sheets() {
    return List.of(Sheet.of("Database", databases), Sheet.of("Owner", owners));
  }

  /** A wave and its tables. */
  record WaveRow(@JsonUnwrapped ProposedWave proposal, @JsonIgnore List<TableSummary> members) {
    @JsonProperty
    List<TableName> names() {
      return members.stream().map(TableSummary::table).toList();
    }

    String heading() {
      return "Wave %d: %s".formatted(proposal.number(), proposal.title());
    }

    /** As in "3 tables, 5 GiB, about 2m 5s, 1 GiB of extra storage." */
    String figures() {
      return "%s, %s, about %s, %s extra storage."
          .formatted(
              Units.count(proposal.tables(), "table"),
              Units.bytes(proposal.bytes()),
              Units.span(proposal.estimatedSeconds()),
              proposal.bytesToRewrite() == 0
                  ? "no"
                  : Units.bytes(proposal.bytesToRewrite()) + " of");
    }
  }

  /** Totals as rows of text, the same for the terminal and the page. */
  record Sheet(String key, List<Row> rows) {
    record Row(String name, List<String> cells) {}

    static Sheet of(String key, List<Totals> totals) {
      return new Sheet(key, totals.stream().filter(t -> t.tables() > 0).map(Sheet::row).toList());
    }

    List<String> headers() {
      return List.of(
          "Tables",
          "Ready",
          "Rewrite",
          "Blocked",
          "Not assessed",
          "Iceberg",
          "Size",
          "To rewrite",
          "Time");
    }

    String heading() {
      return "By " + key.toLowerCase(Locale.ROOT);
    }

    private static Row row(Totals totals) {
      return new Row(
          totals.name().isEmpty() ? "(none)" : totals.name(),
          List.of(
              TextTable.number(totals.tables()),
              TextTable.number(totals.ready()),
              TextTable.number(totals.rewrite()),
              TextTable.number(totals.blocked()),
              TextTable.number(totals.notAssessed()),
              TextTable.number(totals.iceberg()),
              Units.bytes(totals.bytes()),
              Units.bytes(totals.bytesToRewrite()),
              Units.span(totals.estimatedSeconds())));
    }
  }
}
