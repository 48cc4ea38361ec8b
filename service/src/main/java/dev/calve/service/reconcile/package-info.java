/** Compares the catalog with the policy, and queues the difference. */
@NullMarked
package dev.calve.service.reconcile;

import org.jspecify.annotations.NullMarked;
