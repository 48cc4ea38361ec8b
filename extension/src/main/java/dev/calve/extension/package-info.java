/** Where the extension hooks into Spark. */
@NullMarked
package dev.calve.extension;

import org.jspecify.annotations.NullMarked;
