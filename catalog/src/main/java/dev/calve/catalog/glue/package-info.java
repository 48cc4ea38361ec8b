/** The AWS Glue Data Catalog. */
@NullMarked
package dev.calve.catalog.glue;

import org.jspecify.annotations.NullMarked;
