/** A real Kafka broker. */
@NullMarked
package dev.calve.sandbox.kafka;

import org.jspecify.annotations.NullMarked;
