/** Stand-ins for AWS on loopback. Their programs must be on the PATH. */
@NullMarked
package dev.calve.sandbox.aws;

import org.jspecify.annotations.NullMarked;
