/** The whole catalog at a glance, for the dashboard and the metrics. */
@NullMarked
package dev.calve.service.fleet;

import org.jspecify.annotations.NullMarked;
