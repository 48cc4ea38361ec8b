/** Listing and file access on local disks, HDFS and S3. */
@NullMarked
package dev.calve.storage;

import org.jspecify.annotations.NullMarked;
