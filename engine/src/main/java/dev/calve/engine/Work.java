package dev.calve.engine;

import dev.calve.catalog.Catalog;
import dev.calve.catalog.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.job.Job;
import dev.calve.core.policy.Spelling;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.table.TableName;
import dev.calve.engine.runner.JobClient;
import dev.calve.engine.runner.Workload;
import dev.calve.storage.Storage;

/** One request, with everything that its steps use. */
public record Work(
    EngineSettings settings,
    Catalog catalog,
    Storage storage,
    JobClient jobs,
    Request request,
    Observer observer) {
  public TableName table() {
    return request.table();
  }

  public Options options() {
    return request.options();
  }

  /** A further request, as a step of this one. */
  public Work on(Request other, Observer follower) {
    return new Work(settings, catalog, storage, jobs, other, follower);
  }

  public Entry entry() {
    return catalog.find(table()).orElseThrow(() -> noSuchTable(table()));
  }

  public static CalveException noSuchTable(TableName table) {
    return CalveException.notFound("There is no table %s in the catalog.".formatted(table));
  }

  public <R> R run(Job<R> job, Workload workload) {
    return jobs.run(job, workload, observer);
  }

  /** Athena reads a column as the catalog declares it; Hive asks the SerDe. */
  public boolean declaredTypesRule() {
    return catalog.kind() == Catalog.Kind.GLUE;
  }

  public long number(String setting, long otherwise) {
    return Spelling.number(setting, settings.conf().get(setting), otherwise);
  }
}
