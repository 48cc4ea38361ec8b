/** What the service reads from a catalog besides its tables' statuses. */
@NullMarked
package dev.calve.engine.insight;

import org.jspecify.annotations.NullMarked;
