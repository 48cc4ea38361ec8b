/** What the service tells others: the status topic, the overview and the metrics. */
@NullMarked
package dev.calve.service.publish;

import org.jspecify.annotations.NullMarked;
