/** Runs inside the process of metastore 4.0. */
@NullMarked
package dev.calve.sandbox.servers.metastore4;

import org.jspecify.annotations.NullMarked;
