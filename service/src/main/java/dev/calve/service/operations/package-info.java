/** What keeps the service observable and bounded: metrics, health and retention. */
@NullMarked
package dev.calve.service.operations;

import org.jspecify.annotations.NullMarked;
