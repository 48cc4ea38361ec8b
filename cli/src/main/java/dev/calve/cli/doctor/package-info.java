/** {@code calve doctor}. */
@NullMarked
package dev.calve.cli.doctor;

import org.jspecify.annotations.NullMarked;
