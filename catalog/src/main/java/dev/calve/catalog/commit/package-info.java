/** What the catalogs share in changing an entry. */
@NullMarked
package dev.calve.catalog.commit;

import org.jspecify.annotations.NullMarked;
