package dev.calve.service.tables;

import dev.calve.core.api.Names;
import dev.calve.core.api.TablePage;
import dev.calve.core.finding.Code;
import dev.calve.core.policy.Spelling;
import dev.calve.core.request.Options;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.service.Service;
import dev.calve.service.Stores;
import dev.calve.service.problems.Parameters;
import dev.calve.service.queue.Hint;
import dev.calve.service.reconcile.Sighting;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The tables' statuses. */
@Path("/api/v1")
@Tag(name = "Tables")
public class TablesResource {
  private final Service service;
  private final TableSearch search;

  TablesResource(Service service) {
    this.service = service;
    this.search = service.stores().search();
  }

  @GET
  @Path("tables")
  @Operation(summary = "A page of statuses, in the order of the tables' names.")
  public TablePage listTables(
      @QueryParam("phase") @Parameter(description = "Any of these phases.") List<String> phases,
      @QueryParam("table") @Parameter(description = "A name or a glob.") @Nullable String table,
      @QueryParam("q") @Parameter(description = "A part of the name.") @Nullable String text,
      @QueryParam("finding") @Parameter(description = "A finding's code.") @Nullable String finding,
      @QueryParam("owner") @Parameter(description = "The table's owner.") @Nullable String owner,
      @QueryParam("after") @Parameter(description = Parameters.AFTER) @Nullable String after,
      @QueryParam("limit") @Parameter(description = Parameters.LIMIT) @Nullable String limit) {
    TableSearch.Filter filter =
        new TableSearch.Filter(
            phases.stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .filter(word -> !word.isBlank())
                .map(word -> Spelling.choice(word, Phase.class))
                .distinct()
                .toList(),
            Parameters.optional(table, TablePattern::parse),
            Parameters.optional(text, word -> word),
            Parameters.optional(finding, word -> Spelling.choice(word, Code.class)),
            Parameters.optional(owner, word -> word));
    return search.page(filter, Objects.requireNonNullElse(after, ""), Parameters.limit(limit));
  }

  @GET
  @Path("tables/{table}")
  @Operation(summary = "One table's status, with its history and evidence.")
  public TableStatus getTable(
      @PathParam("table") @Parameter(description = "database.table") String table,
      @QueryParam("refresh") @Parameter(description = "Ask the catalog first.") boolean refresh) {
    TableName name = TableName.parse(table);
    Optional<TableStatus> stored = search.find(name);
    return stored.isPresent() && !refresh ? stored.get() : refreshed(name, stored.orElse(null));
  }

  private TableStatus refreshed(TableName name, @Nullable TableStatus stored) {
    Stores stores = service.stores();
    Sighting seen = service.examiner().observe(name, null).orElse(null);
    if (seen == null) {
      // Not found, unless the record of a dropped table answers for it.
      return service.engine().status(name, Options.DEFAULTS);
    }
    boolean current =
        !stores.jobs().open(name).isEmpty()
            || stores.tables().find(name).filter(k -> k.basis().equals(seen.basis())).isPresent();
    if (stored != null && current) {
      return stored;
    }
    stores.looks().mark(Map.of(name, Hint.SWEPT));
    return stored == null
        ? seen.status()
        : seen.status().withHistory(stored.sequence(), stored.updatedAt(), stored.history());
  }

  @GET
  @Path("names")
  @Operation(summary = "The names that match in the catalog now, known to the service or not.")
  public Names listNames(
      @QueryParam("table") @DefaultValue("*") @Parameter(description = "A name or a glob.")
          String table) {
    return new Names(
        service.settings().engine().catalogName(),
        service.engine().resolve(TablePattern.parse(table)));
  }
}
