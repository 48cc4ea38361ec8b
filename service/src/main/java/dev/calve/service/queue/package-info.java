/** The work that waits: tables to look at, jobs to run, and what holds them back. */
@NullMarked
package dev.calve.service.queue;

import org.jspecify.annotations.NullMarked;
