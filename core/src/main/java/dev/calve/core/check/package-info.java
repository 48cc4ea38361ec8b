/** What a table's definition alone says about converting it. */
@NullMarked
package dev.calve.core.check;

import org.jspecify.annotations.NullMarked;
