/** The launcher of a KDC and HDFS. */
@NullMarked
package dev.calve.sandbox.servers.hdfs;

import org.jspecify.annotations.NullMarked;
