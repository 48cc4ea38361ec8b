/** What differs between the versions of Spark. Each has a copy of this package. */
@NullMarked
package dev.calve.extension.version;

import org.jspecify.annotations.NullMarked;
