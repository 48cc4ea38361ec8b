/** Iceberg's REST catalog server. */
@NullMarked
package dev.calve.sandbox.servers.rest;

import org.jspecify.annotations.NullMarked;
