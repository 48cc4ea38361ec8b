package dev.calve.service.work;

import dev.calve.engine.Engine;
import dev.calve.service.Stores;
import dev.calve.service.queue.Retries;
import dev.calve.service.reconcile.Examiner;
import dev.calve.service.reconcile.Ledger;
import dev.calve.service.settings.PolicyFile;
import io.micrometer.core.instrument.MeterRegistry;

/** What every job works with. */
public record Workshop(
    Stores stores,
    Engine engine,
    Examiner examiner,
    Ledger ledger,
    PolicyFile policy,
    Retries retries,
    String catalogName,
    MeterRegistry meters) {}
