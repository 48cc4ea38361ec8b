/** Reads a call's parameters and body, and answers each error as a problem document. */
@NullMarked
package dev.calve.service.http;

import org.jspecify.annotations.NullMarked;
