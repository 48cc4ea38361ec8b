package dev.calve.service.api;

import dev.calve.core.api.Names;
import dev.calve.core.request.Options;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.Engine;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.http.QueryParameters;
import dev.calve.service.reconcile.Reconciler;
import dev.calve.service.store.TableFilter;
import dev.calve.service.store.TableSearch;
import dev.calve.service.store.TableView;
import dev.calve.service.tasks.RequestSubmitter;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.List;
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
  private final Engine engine;
  private final Reconciler reconciler;
  private final String catalog;
  private final TableSearch search;

  /** The number of tables that match, and the first 10,000 of them. */
  public record Selection(long total, List<TableName> tables) {}

  TablesResource(
      Engine engine, Reconciler reconciler, TableSearch search, ServiceSettings settings) {
    this.engine = engine;
    this.reconciler = reconciler;
    this.search = search;
    this.catalog = settings.engine().catalogName();
  }

  @GET
  @Path("tables")
  @Operation(summary = "A page of statuses, in the order of the tables' names.")
  public TableSearch.TableList listTables(
      @BeanParam TableQuery query,
      @QueryParam("after") @Parameter(description = QueryParameters.AFTER) @Nullable String after,
      @QueryParam("limit") @Parameter(description = QueryParameters.LIMIT) @Nullable String limit) {
    return search.page(
        query.filter(), Objects.requireNonNullElse(after, ""), QueryParameters.limit(limit));
  }

  @GET
  @Path("selection")
  @Operation(summary = "How many tables match, and as many of their names as one request takes.")
  public Selection selectTables(
      @BeanParam TableQuery query,
      @QueryParam("countOnly") @Parameter(description = "Leave the names out.") boolean countOnly) {
    TableFilter filter = query.filter();
    return new Selection(
        search.count(filter),
        countOnly ? List.of() : search.names(filter, "", RequestSubmitter.MAX_PATTERNS));
  }

  @GET
  @Path("tables/{table}")
  @Operation(summary = "One table's status, with its history and evidence.")
  public TableView getTable(
      @PathParam("table") @Parameter(description = "database.table") String table,
      @QueryParam("refresh") @Parameter(description = "Read the catalog and list the files first.")
          boolean refresh) {
    TableName name = TableName.parse(table);
    TableStatus status =
        (refresh ? Optional.<TableStatus>empty() : search.find(name))
            .or(() -> reconciler.refresh(name))
            // Throws "not found", unless a dropped table's migration record remains.
            .orElseGet(() -> engine.status(name, Options.DEFAULTS));
    return search.view(status);
  }

  @GET
  @Path("names")
  @Operation(summary = "The names that match in the catalog now, known to the service or not.")
  public Names listNames(
      @QueryParam("table") @DefaultValue("*") @Parameter(description = "A name or a glob.")
          String table) {
    return new Names(catalog, engine.resolve(TablePattern.parse(table)));
  }
}
