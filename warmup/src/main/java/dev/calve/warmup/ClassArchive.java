package dev.calve.warmup;

import static java.util.Objects.requireNonNull;

import dev.calve.core.job.WorkerJvm;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Has the JVM archive the classes that a warm-up loads, which later JVMs map into memory rather
 * than load. The archive fits this JVM and these jars only.
 */
public final class ClassArchive {
  private ClassArchive() {}

  /**
   * Runs a warm-up, with an empty folder as its argument, and returns an exit status.
   *
   * @param options of the JVM. The heap's limit decides the size of pointers, which must match.
   */
  public static int make(Class<?> warmUp, String... options)
      throws IOException, InterruptedException {
    String classPath = System.getProperty("java.class.path");
    Path archive = WorkerJvm.classArchive(classPath);
    if (!Files.isWritable(requireNonNull(archive.toAbsolutePath().getParent()))) {
      System.err.println(
          "calve: cannot write " + archive + ". Run this as the owner of that folder.");
      return 1;
    }
    // Running JVMs have the old one mapped, so it is replaced whole.
    Path draft = archive.resolveSibling(UUID.randomUUID() + ".jsa");
    Path folder = Files.createTempDirectory("calve-warm-up");
    Path log = folder.resolve("log");
    List<String> command = WorkerJvm.command();
    command.addAll(List.of(options));
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:ArchiveClassesAtExit=" + draft,
            "-cp",
            classPath,
            warmUp.getName(),
            folder.toString()));
    ProcessBuilder program =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    program.environment().keySet().removeIf(name -> name.matches("(AWS|HADOOP|HIVE|SPARK)_.*"));
    program.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    program.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    if (program.start().waitFor() == 0 && Files.exists(draft)) {
      Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
      try (Storage storage = Storages.open(Map.of(), Map.of())) {
        storage.delete("file:" + folder);
      }
      System.err.println("calve: made " + archive);
      return 0;
    }
    Files.deleteIfExists(draft);
    System.err.println(
        "calve: %s was not made, so calve will start more slowly. See %s".formatted(archive, log));
    return 1;
  }
}
