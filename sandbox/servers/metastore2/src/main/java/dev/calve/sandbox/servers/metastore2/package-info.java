/** Runs inside the process of metastore 2.3. */
@NullMarked
package dev.calve.sandbox.servers.metastore2;

import org.jspecify.annotations.NullMarked;
