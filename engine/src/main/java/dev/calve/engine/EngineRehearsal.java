package dev.calve.engine;

import dev.calve.core.Json;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.record.Build;
import dev.calve.storage.startup.ClassArchive;
import dev.calve.storage.startup.StandInAws;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types;

/** The engine's part in the class archive of a program that runs it. */
public final class EngineRehearsal {
  private EngineRehearsal() {}

  /** As {@link ClassArchive#make} does. */
  public static int archive(Class<?> rehearsal) throws IOException, InterruptedException {
    return ClassArchive.make(rehearsal);
  }

  /**
   * Loads what a coordinator needs for a conversion.
   *
   * @param program gets the environment of a Glue on loopback that has no tables
   */
  public static void run(String folder, Consumer<Map<String, String>> program) throws IOException {
    try (StandInAws aws = new StandInAws()) {
      program.accept(aws.variables());
      aws.rehearseS3();
    }
    for (Class<?> document : List.of(Build.class, ConvertJob.class, TableStatus.class)) {
      Json.mapper().readerFor(document);
      Json.mapper().writerFor(document);
    }
    Schema schema = new Schema(Types.NestedField.optional(1, "p", Types.IntegerType.get()));
    PartitionSpec spec = PartitionSpec.builderFor(schema).identity("p").build();
    TableMetadataParser.fromJson(
        TableMetadataParser.toJson(TableMetadata.newTableMetadata(schema, spec, folder, Map.of())));
  }
}
