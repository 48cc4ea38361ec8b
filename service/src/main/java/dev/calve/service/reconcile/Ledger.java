package dev.calve.service.reconcile;

import dev.calve.core.policy.Policy;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.service.queue.Brakes;
import dev.calve.service.settings.PolicyFile;
import dev.calve.service.tables.Tables;

/** The database's side of a look: what is remembered before it, and what is stored after it. */
public final class Ledger {
  private final Tables tables;
  private final Brakes brakes;
  private final PolicyFile policy;

  public Ledger(Tables tables, Brakes brakes, PolicyFile policy) {
    this.tables = tables;
    this.brakes = brakes;
    this.policy = policy;
  }

  public Examiner.Memory recall(TableName table) {
    Policy current = policy.current();
    Integer limit = current.ruleFor(table).isPresent() ? current.maxCutoversPerDay() : null;
    return new Examiner.Memory(
        tables.find(table).orElse(null), brakes.nextCutover(limit).orElse(null));
  }

  /** Call inside the table's lease. */
  public void store(TableName table, Verdict verdict) {
    TableStatus status = verdict.status();
    if (status == null) {
      tables.find(table).ifPresent(known -> dropped(known.read()));
      return;
    }
    tables.save(status, verdict.basis(), verdict.catalogBytes());
    if (verdict.lastWrite() != null) {
      tables.written(table, verdict.lastWrite());
    }
    if (verdict.alarming()) {
      brakes.alarm(table);
    } else {
      brakes.allClear(table);
    }
  }

  private void dropped(TableStatus last) {
    tables.dropped(last);
    brakes.allClear(last.table());
  }
}
