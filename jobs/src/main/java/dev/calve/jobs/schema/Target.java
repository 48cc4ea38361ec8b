package dev.calve.jobs.schema;

import dev.calve.core.schema.HiveType;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A column of the result, or a part of one, with its type on both sides.
 *
 * @param path its name from the top, for messages
 */
public record Target(
    String name, String path, int id, HiveType declared, Type type, List<Target> children)
    implements Serializable {
  /** The id of the row itself, which is the parent of the columns. */
  public static final int ROW = 0;

  /** Whether this is a timestamp that stands for a point in time. */
  public boolean instant() {
    return type instanceof Types.TimestampType timestamp && timestamp.shouldAdjustToUTC();
  }

  /** The same row with only some of its columns. */
  public Target only(Collection<Target> columns) {
    return new Target(
        name, path, id, declared, type, children.stream().filter(columns::contains).toList());
  }
}
