package dev.calve.engine.record;

import dev.calve.core.finding.Finding;
import dev.calve.core.table.HiveTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a rollback changes. Each part can be repeated, and undone until the entry is Hive.
 *
 * @param build the last build that the table had taken in
 * @param partitionsBefore the pages of partitions to register again if it is undone
 * @param partitions the pages of partitions that the Hive table gets
 * @param superseded the source files to move aside
 * @param written the new files, to move into their partitions' folders
 * @param emptied the folders of partitions that have no rows left
 * @param settled whether every partition ends in its own folder
 */
public record RollbackPlan(
    String build,
    HiveTable definition,
    List<String> partitionsBefore,
    List<String> partitions,
    List<FileMove> superseded,
    List<FileMove> written,
    List<String> emptied,
    boolean settled,
    String summary,
    List<Finding> findings) {

  public RollbackPlan withFindings(List<Finding> more) {
    return new RollbackPlan(
        build,
        definition,
        partitionsBefore,
        partitions,
        superseded,
        written,
        emptied,
        settled,
        summary,
        Stream.concat(findings.stream(), more.stream()).toList());
  }
}
