/** The Spark application, which takes jobs from its mailbox. */
@NullMarked
package dev.calve.jobs.worker;

import org.jspecify.annotations.NullMarked;
