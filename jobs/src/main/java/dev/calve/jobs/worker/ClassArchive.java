package dev.calve.jobs.worker;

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
 * Has the JVM archive the classes that a conversion loads, which later workers map into memory
 * rather than load. The archive fits this JVM and these jars only.
 */
public final class ClassArchive {
  private ClassArchive() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    String classPath = System.getProperty("java.class.path");
    Path archive = WorkerJvm.classArchive(classPath);
    if (!Files.isWritable(requireNonNull(archive.toAbsolutePath().getParent()))) {
      System.err.println(
          "calve: cannot write " + archive + ". Run this as the owner of that folder.");
      System.exit(1);
    }
    // Running workers have the old one mapped, so it is replaced whole.
    Path draft = archive.resolveSibling(UUID.randomUUID() + ".jsa");
    Path folder = Files.createTempDirectory("calve-rehearsal");
    Path log = folder.resolve("log");
    List<String> command = WorkerJvm.command();
    command.addAll(
        List.of(
            "-Xmx2g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseParallelGC",
            "-XX:ArchiveClassesAtExit=" + draft,
            "-cp",
            classPath,
            Rehearsal.class.getName(),
            folder.toString()));
    ProcessBuilder program =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    program.environment().keySet().removeIf(name -> name.matches("(AWS|HADOOP|HIVE|SPARK)_.*"));
    program.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    if (program.start().waitFor() == 0 && Files.exists(draft)) {
      Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
      try (Storage storage = Storages.open(Map.of(), Map.of())) {
        storage.delete("file:" + folder);
      }
      System.err.println("calve: made " + archive);
    } else {
      Files.deleteIfExists(draft);
      System.err.println(
          "calve: no class archive was made, so Spark will start more slowly. See " + log);
      System.exit(1);
    }
  }
}
