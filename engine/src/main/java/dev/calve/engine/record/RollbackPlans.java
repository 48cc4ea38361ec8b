package dev.calve.engine.record;

import dev.calve.storage.Storage;
import dev.calve.storage.source.Documents;

/** The plans of a table's rollbacks. Each has a folder of its own in the record. */
public record RollbackPlans(Storage storage, RecordLocation location) {
  public String partitionsFolder(String id) {
    return folder(id) + "/partitions";
  }

  public void write(String id, RollbackPlan plan) {
    Documents.write(storage, folder(id) + "/plan.json.gz", plan);
  }

  public RollbackPlan read(String id) {
    return Documents.read(storage, folder(id) + "/plan.json.gz", RollbackPlan.class);
  }

  public void write(String id, SettlePlan plan) {
    Documents.write(storage, folder(id) + "/settle.json.gz", plan);
  }

  public SettlePlan readSettlePlan(String id) {
    return Documents.read(storage, folder(id) + "/settle.json.gz", SettlePlan.class);
  }

  /** Tells a coordinator that is still carrying the plan out to put back what it moves. */
  public void markUndone(String id) {
    Documents.write(storage, folder(id) + "/undone.json", true);
  }

  public boolean undone(String id) {
    return storage.stat(folder(id) + "/undone.json").isPresent();
  }

  /** Deletes what was written for a plan that the journal never named. */
  public void discard(String id) {
    storage.delete(location.rollbackStaging(id));
    storage.delete(location.rollback(id));
    storage.delete(folder(id));
  }

  private String folder(String id) {
    return location.records() + "/rollbacks/" + id;
  }
}
