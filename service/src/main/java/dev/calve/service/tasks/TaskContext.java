package dev.calve.service.tasks;

import dev.calve.engine.api.Engine;
import dev.calve.service.config.Backoff;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.reconcile.Reconciler;
import dev.calve.service.reconcile.TableObserver;
import dev.calve.service.store.Stores;
import io.micrometer.core.instrument.MeterRegistry;

/** What the pool hands to each {@link TaskRun}. */
public record TaskContext(
    Stores stores,
    Engine engine,
    TableObserver observer,
    Reconciler reconciler,
    PolicyFile policy,
    Backoff backoff,
    MeterRegistry meters) {}
