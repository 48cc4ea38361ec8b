/** {@code ./calve demo}: the main job on local servers. */
@NullMarked
package dev.calve.sandbox.demo;

import org.jspecify.annotations.NullMarked;
