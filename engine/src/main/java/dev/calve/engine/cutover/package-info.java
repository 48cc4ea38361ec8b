/** Gives a verified build the Hive table's name, and takes in what lands meanwhile. */
@NullMarked
package dev.calve.engine.cutover;

import org.jspecify.annotations.NullMarked;
