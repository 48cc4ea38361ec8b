/** Where requests are carried out. */
@NullMarked
package dev.calve.cli.backend;

import org.jspecify.annotations.NullMarked;
