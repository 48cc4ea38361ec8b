package dev.calve.core.policy;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.request.Options;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rule of a policy.
 *
 * @param number its place in the file, from 1
 * @param window null if work may start at any time
 * @param evolution null if the rule leaves columns and partitioning alone
 * @param mirror whether a converted table gets a Hive table that follows each commit
 * @param optimize whether an Iceberg table is kept compact, and its statistics current
 * @param addresses who hears about the rule's tables, besides their owners
 */
public record Rule(
    int number,
    TableSet tables,
    Convert convert,
    Options options,
    Duration quietFor,
    LateWrites lateWrites,
    Cutover cutover,
    Mode mode,
    @Nullable Window window,
    @Nullable Evolution evolution,
    boolean mirror,
    boolean optimize,
    Safeguards safeguards,
    List<Address> addresses) {

  /** How a Hive table is converted. */
  public enum Convert {
    IN_PLACE,
    SNAPSHOT,
    NEVER
  }

  /** What becomes of files that old writers land after the cut-over. */
  public enum LateWrites {
    REPORT,
    SYNC
  }

  /** Who gives a snapshot the Hive table's name. */
  public enum Cutover {
    MANUAL,
    AUTO
  }

  /** Whether the rule acts, or only says what it would do. */
  public enum Mode {
    ENFORCE,
    OBSERVE
  }

  public boolean matches(TableName table) {
    return tables.contains(table);
  }

  /** As in "Rule 2 (sales.*)". */
  public String title() {
    return title(number, tables.patterns());
  }

  static String title(int number, List<TablePattern> tables) {
    return "Rule %d (%s%s)".formatted(number, tables.get(0), tables.size() > 1 ? ", …" : "");
  }
}
