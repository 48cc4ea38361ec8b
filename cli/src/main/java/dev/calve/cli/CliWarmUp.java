package dev.calve.cli;

import dev.calve.cli.command.RootCommand;
import dev.calve.cli.terminal.Terminal;
import dev.calve.core.Json;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.Engines;
import dev.calve.engine.record.Build;
import dev.calve.warmup.ClassArchive;
import dev.calve.warmup.StubAwsServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types;

/** Makes the command's class archive, or, given a folder, loads the classes for it. */
public final class CliWarmUp {
  private CliWarmUp() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length == 0) {
      System.exit(ClassArchive.make(CliWarmUp.class));
    }
    try (StubAwsServer aws = new StubAwsServer()) {
      runCommands(aws.variables());
      aws.loadS3Client();
    }
    for (Class<?> document : List.of(Build.class, ConvertJob.class, TableStatus.class)) {
      Json.mapper().readerFor(document);
      Json.mapper().writerFor(document);
    }
    Schema schema = new Schema(Types.NestedField.optional(1, "p", Types.IntegerType.get()));
    PartitionSpec spec = PartitionSpec.builderFor(schema).identity("p").build();
    TableMetadataParser.fromJson(
        TableMetadataParser.toJson(
            TableMetadata.newTableMetadata(schema, spec, args[0], Map.of())));
    System.exit(0);
  }

  private static void runCommands(Map<String, String> environment) {
    PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
    for (String line : List.of("--help", "migrate db.t --catalog glue --json")) {
      Main.run(
          new RootCommand(new Terminal(out, out, false), environment, Engines::openForOneCommand),
          line.split(" ", -1));
    }
  }
}
