/** The documents of the REST API, which the service and the CLI share. Field names are public. */
@NullMarked
package dev.calve.core.api;

import org.jspecify.annotations.NullMarked;
