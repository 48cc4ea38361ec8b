/** Child processes that never outlive their parent. */
@NullMarked
package dev.calve.sandbox.process;

import org.jspecify.annotations.NullMarked;
