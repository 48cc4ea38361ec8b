/** What all steps share: the gate to the catalog's writes, and how a step ends. */
@NullMarked
package dev.calve.engine.steps;

import org.jspecify.annotations.NullMarked;
