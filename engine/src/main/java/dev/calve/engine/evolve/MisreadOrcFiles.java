package dev.calve.engine.evolve;

import static java.util.Objects.requireNonNull;

import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ProbeJob;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.LiveFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Finds the ORC files from Hive that a change of columns would make Iceberg misread. */
final class MisreadOrcFiles {
  private MisreadOrcFiles() {}

  /** Runs a Spark job only if an int is widened, or if some files are read by column position. */
  static List<DataFile> find(PendingEvolution proposal, FileIO io, SparkJobs jobs) {
    TableMetadata base = proposal.base();
    Schema after = proposal.target().schema();
    String mapping = base.property(TableProperties.DEFAULT_NAME_MAPPING, "");
    boolean positional = mapping.contains("\"_col0\"") && !after.sameSchema(base.schema());
    if (mapping.isEmpty() || !(positional || widensAnInt(base.schema(), after))) {
      return List.of();
    }
    Map<String, DataFile> orc = new HashMap<>();
    new LiveFiles(base, io)
        .visit(
            base.currentSnapshot(),
            spec -> true,
            file -> {
              if (file.format() == FileFormat.ORC) {
                orc.put(file.location(), file.copyWithoutStats());
              }
            });
    if (orc.isEmpty()) {
      return List.of();
    }
    ProbeJob probe = new ProbeJob(base.metadataFileLocation(), SchemaParser.toJson(after));
    return jobs.run(probe, new Workload(0, orc.size(), 0), ProgressListener.NONE).files().stream()
        .map(file -> requireNonNull(orc.get(file)))
        .toList();
  }

  private static boolean widensAnInt(Schema before, Schema after) {
    return TypeUtil.indexById(before.asStruct()).values().stream()
        .anyMatch(
            f ->
                f.type().equals(Types.IntegerType.get())
                    && Types.LongType.get().equals(after.findType(f.fieldId())));
  }

  static Finding finding(List<DataFile> files) {
    return Finding.blocker(
        Code.CHANGE_NEEDS_REWRITE,
        "The change needs a rewrite of %s (%s), such as %s. Iceberg cannot read ORC's tinyint or smallint as a long, and reads columns named _col0, _col1 and so on by position."
            .formatted(
                Units.count(files.size(), "file"),
                Units.bytes(RewriteBatches.bytes(files)),
                files.get(0).location()),
        "Ask again with --allow-rewrite.");
  }
}
