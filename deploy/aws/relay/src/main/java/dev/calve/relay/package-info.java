/** The way from EventBridge, which has no Kafka target, to Kafka. */
@NullMarked
package dev.calve.relay;

import org.jspecify.annotations.NullMarked;
