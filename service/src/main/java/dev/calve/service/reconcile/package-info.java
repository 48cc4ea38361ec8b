/** Compares each table with the policy, stores its status, and queues the work that it needs. */
@NullMarked
package dev.calve.service.reconcile;

import org.jspecify.annotations.NullMarked;
