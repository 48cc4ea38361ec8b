package dev.calve.core.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.UserInput;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.evolve.SortTerm;
import dev.calve.core.explain.Query;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An action on some tables, with the options of the command line.
 *
 * @param table a name or a glob; or give {@code tables}
 * @param yes confirms that a glob is meant to be finalized, or that reclaim is to delete
 */
public record RequestBody(
    @Nullable String table,
    @Nullable List<String> tables,
    Action action,
    boolean dryRun,
    boolean allowRewrite,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean rewriteAll,
    @Nullable VerifyLevel verify,
    @Nullable List<String> accept,
    @Nullable Timestamps timestamps,
    @Nullable String sourceZone,
    @Nullable Calendar calendar,
    @Nullable String root,
    @Nullable List<String> addColumn,
    @Nullable List<String> dropColumn,
    @Nullable List<String> renameColumn,
    @Nullable List<String> retypeColumn,
    @Nullable List<String> moveColumn,
    @Nullable List<String> partitionBy,
    boolean rewriteOldData,
    @Nullable List<String> select,
    @Nullable String where,
    @Nullable String as,
    boolean dropMissing,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean afterFinalize,
    @Nullable RollbackPoint to,
    @Nullable List<String> sortBy,
    boolean yes) {

  /** The states to which a table can go back. */
  public enum RollbackPoint {
    NOW,
    CUTOVER;

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final Evolution NO_CHANGE =
      new Evolution(List.of(), List.of(), List.of(), List.of(), List.of(), null, false, null, null);

  public static RequestBody of(Request request) {
    Options options = request.options();
    Evolution changes = Objects.requireNonNullElse(request.evolution(), NO_CHANGE);
    Query query = Objects.requireNonNullElse(request.query(), Query.ALL);
    return new RequestBody(
        request.table().toString(),
        null,
        request.action(),
        request.dryRun(),
        options.allowRewrite(),
        options.rewriteAll(),
        options.verify(),
        options.accept().stream().map(Code::name).sorted().toList(),
        options.timestamps(),
        options.sourceZone() == null ? null : options.sourceZone().getId(),
        options.calendar(),
        options.root(),
        changes.addColumn(),
        changes.dropColumn(),
        changes.renameColumn(),
        changes.retypeColumn(),
        changes.moveColumn(),
        Stream.ofNullable(changes.partitionBy()).toList(),
        changes.rewriteOldData(),
        query.select(),
        query.where(),
        request.lifecycle().as(),
        request.lifecycle().dropMissing(),
        request.lifecycle().afterFinalize(),
        request.lifecycle().toCutover() ? RollbackPoint.CUTOVER : null,
        request.sortBy() == null ? null : List.of(request.sortBy()),
        request.action() == Action.RECLAIM && !request.dryRun());
  }

  /** The same action and options, for other tables. */
  public RequestBody repeatedFor(List<TableName> names, boolean asDryRun) {
    ObjectNode fields = Json.mapper().valueToTree(this);
    fields.put("dryRun", asDryRun).putNull("table").set("tables", Json.mapper().valueToTree(names));
    return Json.mapper().convertValue(fields, RequestBody.class);
  }

  public List<TablePattern> patterns() {
    return Stream.concat(Stream.ofNullable(table), orNone(tables).stream())
        .map(TablePattern::parse)
        .toList();
  }

  /** The request for one of the tables. A value that cannot be read is a usage error. */
  public Request request(TableName name) {
    Options defaults = Options.DEFAULTS;
    Options options =
        new Options(
            allowRewrite,
            Objects.requireNonNullElse(verify, defaults.verify()),
            orNone(accept).stream().map(Code::parseAccepted).collect(Collectors.toSet()),
            Objects.requireNonNullElse(timestamps, defaults.timestamps()),
            sourceZone == null ? null : UserInput.zone(sourceZone),
            Objects.requireNonNullElse(calendar, defaults.calendar()),
            root,
            rewriteAll,
            null);
    return new Request(name, action, options, dryRun || (action == Action.RECLAIM && !yes))
        .withEvolution(evolution())
        .withQuery(query())
        .withLifecycle(lifecycle())
        .withSortBy(sortOrder());
  }

  private @Nullable String sortOrder() {
    if (orNone(sortBy).isEmpty()) {
      return null;
    }
    refuseIf(action != Action.OPTIMIZE, "'sortBy'");
    return SortTerm.checked(orNone(sortBy));
  }

  private LifecycleOptions lifecycle() {
    refuseIf(as != null && action != Action.SNAPSHOT && action != Action.MIRROR, "'as'");
    refuseIf(dropMissing && action != Action.SYNC, "'dropMissing'");
    refuseIf(afterFinalize && action != Action.SYNC, "'afterFinalize'");
    refuseIf(to != null && action != Action.ROLLBACK, "'to'");
    return new LifecycleOptions(as, dropMissing, to == RollbackPoint.CUTOVER, afterFinalize);
  }

  private @Nullable Evolution evolution() {
    Evolution changes =
        new Evolution(
            orNone(addColumn),
            orNone(dropColumn),
            orNone(renameColumn),
            orNone(retypeColumn),
            orNone(moveColumn),
            orNone(partitionBy).isEmpty() ? null : String.join(", ", orNone(partitionBy)),
            rewriteOldData,
            null,
            null);
    if (action == Action.EVOLVE) {
      return changes.checked();
    }
    String layout = changes.partitionBy();
    if (action == Action.SNAPSHOT && layout != null) {
      refuseIf(!changes.columns().none(), "changes to columns");
      return Evolution.ofLayout(layout).checked();
    }
    refuseIf(!changes.equals(NO_CHANGE), "changes to columns or partitioning");
    return null;
  }

  private @Nullable Query query() {
    Query query = new Query(orNone(select), where);
    if (action == Action.EXPLAIN) {
      return query.checked();
    }
    refuseIf(!query.equals(Query.ALL), "'select' or 'where'");
    return null;
  }

  private void refuseIf(boolean given, String what) {
    if (given) {
      throw CalveException.usage("The action %s takes no %s.".formatted(action.label(), what));
    }
  }

  private static List<String> orNone(@Nullable List<String> list) {
    return list == null ? List.of() : list;
  }
}
