package dev.calve.service.tasks;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.api.JobState;
import dev.calve.core.api.RequestBody;
import dev.calve.core.request.Action;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.Engine;
import dev.calve.service.http.ApiException;
import dev.calve.service.store.RequestStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Checks a request, finds its tables, and queues it. */
public record RequestSubmitter(Engine engine, RequestStore requests, List<String> allowedRoots) {
  public static final int MAX_PATTERNS = 10_000;
  private static final int MAX_NAME = 513;
  private static final int MAX_KEY = 255;

  /** Returns the request's id: an earlier one's, if the caller has used the key before. */
  public String submit(String caller, @Nullable String idempotencyKey, RequestBody body) {
    String key = idempotencyKey == null ? UUID.randomUUID().toString() : idempotencyKey;
    if (key.isBlank() || key.length() > MAX_KEY) {
      throw CalveException.usage("An Idempotency-Key has 1 to 255 characters.");
    }
    check(body);
    RequestStore.Row row =
        requests.byKey(caller, key).orElseGet(() -> requests.add(caller, key, body, resolve(body)));
    if (!Json.read(row.body(), RequestBody.class).equals(body)) {
      throw new ApiException(422, "This Idempotency-Key was used for a different request.");
    }
    return row.id();
  }

  /** Carries out a dry run's plan, for the tables that it did not refuse. Returns the new id. */
  public String confirm(String caller, String id) {
    if (!requests.body(id).dryRun()) {
      throw new ApiException(409, "Only a dry run can be confirmed.");
    }
    return repeat(caller, id, "confirm", List.of(JobState.DONE), false);
  }

  /** Asks again for the tables that were blocked, failed or cancelled. Returns the new id. */
  public String retry(String caller, String id) {
    List<JobState> states = List.of(JobState.BLOCKED, JobState.FAILED, JobState.CANCELLED);
    return repeat(caller, id, "retry", states, requests.body(id).dryRun());
  }

  private String repeat(
      String caller, String id, String verb, List<JobState> states, boolean dryRun) {
    if (!requests.view(id, 0, 0).state().finished()) {
      throw new ApiException(409, "The request has not finished. Wait, or cancel the rest of it.");
    }
    List<TableName> tables = requests.tables(id, states);
    if (tables.isEmpty()) {
      throw new ApiException(409, "The request has no table to %s.".formatted(verb));
    }
    RequestBody body = requests.body(id).repeatedFor(tables, dryRun);
    checkOptions(body);
    // With this key, a second click finds the first one's request.
    return requests.add(caller, verb + "/" + id, body, tables).id();
  }

  private void check(RequestBody body) {
    List<TablePattern> patterns = body.patterns();
    if (patterns.isEmpty() || patterns.size() > MAX_PATTERNS) {
      throw CalveException.usage("Give 'table', or 1 to 10,000 names or globs in 'tables'.");
    }
    if (patterns.stream().anyMatch(pattern -> pattern.toString().length() > MAX_NAME)) {
      throw CalveException.usage("A table's name has at most 513 characters.");
    }
    boolean glob = patterns.stream().anyMatch(pattern -> pattern.exact().isEmpty());
    if (glob && body.action() == Action.FINALIZE && !body.yes() && !body.dryRun()) {
      throw CalveException.usage("finalize cannot be undone, so a glob needs 'yes': true.");
    }
    if (body.as() != null && (glob || patterns.size() > 1)) {
      throw CalveException.usage("'as' names one snapshot, so it takes one table and no glob.");
    }
    checkOptions(body);
  }

  private void checkOptions(RequestBody body) {
    String root = body.request(new TableName("any", "table")).options().root();
    if (root != null && allowedRoots.stream().noneMatch(allowed -> within(root, allowed))) {
      throw new ApiException(403, "'root' is not below a place that calve.allowed-roots names.");
    }
  }

  private static boolean within(String root, String allowed) {
    String place = canonical(root);
    // Dot segments and escapes could lead out of the allowed root once they are resolved.
    boolean plain = !place.matches("(?s).*(/\\.{1,2}/|[%\\\\?#\\p{Cntrl}]).*");
    return plain && place.startsWith(canonical(allowed));
  }

  private static String canonical(String location) {
    String place = location.replaceFirst("^file:/+", "/").replaceFirst("^s3[an]:", "s3:");
    return place.endsWith("/") ? place : place + "/";
  }

  private Set<TableName> resolve(RequestBody body) {
    Set<TableName> tables = new LinkedHashSet<>();
    List<TablePattern> patterns = body.patterns();
    boolean restores = body.action() == Action.SYNC || body.action() == Action.ROLLBACK;
    for (TablePattern pattern : patterns) {
      // Among several names, a missing one fails in its own task, without stopping the rest.
      // A dropped table is not checked either: only its task finds the record under the root.
      boolean unchecked = patterns.size() > 1 || (restores && body.root() != null);
      Optional<TableName> exact = pattern.exact().filter(name -> unchecked);
      tables.addAll(exact.map(List::of).orElseGet(() -> engine.resolve(pattern)));
    }
    if (tables.isEmpty()) {
      throw CalveException.notFound("No table matches %s.".formatted(patterns.get(0)));
    }
    return tables;
  }
}
