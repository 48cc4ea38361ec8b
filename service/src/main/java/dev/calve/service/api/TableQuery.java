package dev.calve.service.api;

import dev.calve.core.UserInput;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Severity;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TablePattern;
import dev.calve.core.warehouse.Readiness;
import dev.calve.core.warehouse.Wave;
import dev.calve.service.http.QueryParameters;
import dev.calve.service.store.TableFilter;
import jakarta.ws.rs.QueryParam;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** The query parameters that choose tables. */
public record TableQuery(
    @QueryParam("phase") @Parameter(description = "Any of these phases.") List<String> phase,
    @QueryParam("readiness") @Parameter(description = "Any of these, such as ready or rewrite.")
        List<String> readiness,
    @QueryParam("wave") @Parameter(description = "A wave, as the overview names it.")
        @Nullable String wave,
    @QueryParam("database") @Parameter(description = "A database's name.")
        @Nullable String database,
    @QueryParam("table") @Parameter(description = "A name or a glob.") @Nullable String table,
    @QueryParam("q") @Parameter(description = "A part of the name, or a glob.") @Nullable String q,
    @QueryParam("finding")
        @Parameter(description = "A code among the table's findings or its assessment's.")
        @Nullable String finding,
    @QueryParam("severity") @Parameter(description = "The severity of that finding, or of any.")
        @Nullable String severity,
    @QueryParam("owner") @Parameter(description = "The table's owner.") @Nullable String owner,
    @QueryParam("unowned") @Parameter(description = "Only those without an owner.") boolean unowned,
    @QueryParam("onlyTables") @Parameter(description = "No views, snapshots or mirrors.")
        boolean onlyTables,
    @QueryParam("attention") @Parameter(description = "Only those that need attention.")
        boolean attention,
    @QueryParam("alarm") @Parameter(description = "Only those with an alarm.") boolean alarm,
    @QueryParam("cutOverToday") @Parameter(description = "Only those cut over within 24 hours.")
        boolean cutOverToday) {

  TableFilter filter() {
    TableFilter filter = new TableFilter();
    filter = alarm ? filter.alarmed() : filter;
    filter = cutOverToday ? filter.cutOverWithinADayOf(Instant.now()) : filter;
    filter = attention ? filter.needingAttention() : filter;
    filter = onlyTables ? filter.onlyTables() : filter;
    return filter
        .database(QueryParameters.optional(database, word -> word))
        .owner(QueryParameters.optional(owner, word -> word))
        .owner(unowned ? "" : null)
        .finding(
            QueryParameters.optional(finding, word -> UserInput.choice(word, Code.class)),
            QueryParameters.optional(severity, word -> UserInput.choice(word, Severity.class)))
        .wave(QueryParameters.optional(wave, word -> UserInput.choice(word, Wave.class)))
        .phases(QueryParameters.choices(phase, Phase.class))
        .readiness(QueryParameters.choices(readiness, Readiness.class))
        .pattern(QueryParameters.optional(table, TablePattern::parse))
        .text(QueryParameters.optional(q, word -> word));
  }
}
