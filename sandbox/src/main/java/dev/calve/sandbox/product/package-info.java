/** The built product, run as its users run it. */
@NullMarked
package dev.calve.sandbox.product;

import org.jspecify.annotations.NullMarked;
