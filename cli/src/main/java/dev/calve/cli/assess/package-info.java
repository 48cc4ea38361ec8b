/** The assessment and its reports. */
@NullMarked
package dev.calve.cli.assess;

import org.jspecify.annotations.NullMarked;
