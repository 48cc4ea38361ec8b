package dev.calve.jobs.shape;

import dev.calve.core.schema.SourceFormat;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/**
 * All about a file that decides how readers treat it. Files of one shape differ only in their
 * values.
 *
 * @param byPosition whether columns are matched by their place, not by their name
 * @param writer the software that wrote it, and whatever else its readers depend on
 */
public record Shape(
    SourceFormat format, Stored row, boolean byPosition, Timekeeping clock, String writer)
    implements Serializable {
  /** A short name that is the same in every run. */
  public String id() {
    return UUID.nameUUIDFromBytes(toString().getBytes(StandardCharsets.UTF_8))
        .toString()
        .substring(0, 13);
  }
}
