package dev.calve.service.requests;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.api.RequestBody;
import dev.calve.core.request.Action;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.Engine;
import dev.calve.service.problems.Refusal;
import dev.calve.service.work.Actions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Checks a request, finds its tables, and queues it. */
public final class Submissions {
  private static final int MOST_PATTERNS = 10_000;
  private static final int LONGEST_NAME = 513;
  private static final int LONGEST_KEY = 255;

  private final Engine engine;
  private final Requests requests;
  private final List<String> allowedRoots;

  public Submissions(Engine engine, Requests requests, List<String> allowedRoots) {
    this.engine = engine;
    this.requests = requests;
    this.allowedRoots = allowedRoots;
  }

  /** Returns the request's id: an earlier one's, if the caller has used the key before. */
  public String submit(String caller, @Nullable String idempotencyKey, RequestBody body) {
    String key = idempotencyKey == null ? UUID.randomUUID().toString() : idempotencyKey;
    if (key.isBlank() || key.length() > LONGEST_KEY) {
      throw CalveException.usage("An Idempotency-Key has 1 to 255 characters.");
    }
    check(body);
    Requests.Row row =
        requests.byKey(caller, key).orElseGet(() -> requests.add(caller, key, body, resolve(body)));
    if (!row.body().equals(Json.text(body))) {
      throw new Refusal(422, "This Idempotency-Key was used for a different request.");
    }
    return row.id();
  }

  private void check(RequestBody body) {
    List<TablePattern> patterns = body.patterns();
    if (patterns.isEmpty() || patterns.size() > MOST_PATTERNS) {
      throw CalveException.usage("Give 'table', or 1 to 10,000 names or globs in 'tables'.");
    }
    if (patterns.stream().anyMatch(pattern -> pattern.toString().length() > LONGEST_NAME)) {
      throw CalveException.usage("A table's name has at most 513 characters.");
    }
    boolean glob = patterns.stream().anyMatch(pattern -> pattern.exact().isEmpty());
    if (glob && body.action() == Action.FINALIZE && !body.yes() && !body.dryRun()) {
      throw CalveException.usage("finalize cannot be undone, so a glob needs 'yes': true.");
    }
    if (body.as() != null && (glob || patterns.size() > 1)) {
      throw CalveException.usage("'as' names one snapshot, so it takes one table and no glob.");
    }
    String root = body.request(new TableName("any", "table")).options().root();
    if (root != null && allowedRoots.stream().noneMatch(allowed -> within(root, allowed))) {
      throw new Refusal(403, "'root' is not below a place that calve.allowed-roots names.");
    }
  }

  private static boolean within(String root, String allowed) {
    String place = canonical(root);
    // Whatever a file system might decode or resolve later could lead out again.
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
    for (TablePattern pattern : patterns) {
      // Among several, a name that does not exist fails alone, in its own job.
      // So does a dropped table, whose record only the job can find under the request's root.
      boolean unchecked =
          patterns.size() > 1 || (Actions.restores(body.action()) && body.root() != null);
      Optional<TableName> exact = pattern.exact().filter(name -> unchecked);
      tables.addAll(exact.map(List::of).orElseGet(() -> engine.resolve(pattern)));
    }
    if (tables.isEmpty()) {
      throw CalveException.notFound("No table matches %s.".formatted(patterns.get(0)));
    }
    return tables;
  }
}
