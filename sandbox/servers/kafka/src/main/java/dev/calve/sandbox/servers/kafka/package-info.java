/** Runs inside the Kafka process. */
@NullMarked
package dev.calve.sandbox.servers.kafka;

import org.jspecify.annotations.NullMarked;
