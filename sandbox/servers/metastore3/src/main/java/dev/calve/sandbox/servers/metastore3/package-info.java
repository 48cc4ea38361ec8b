/** Runs inside the process of metastore 3.1. */
@NullMarked
package dev.calve.sandbox.servers.metastore3;

import org.jspecify.annotations.NullMarked;
