/** HDFS with Kerberos. */
@NullMarked
package dev.calve.sandbox.hdfs;

import org.jspecify.annotations.NullMarked;
