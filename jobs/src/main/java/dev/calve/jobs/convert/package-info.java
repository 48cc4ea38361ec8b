/** The steps of a conversion, from listing a table to verified metadata. */
@NullMarked
package dev.calve.jobs.convert;

import org.jspecify.annotations.NullMarked;
