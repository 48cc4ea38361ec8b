package dev.calve.sandbox.postgres;

import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** From the programs on the PATH. */
final class PostgresProcess extends Postgres {
  private final Path folder;

  private Child server;

  private PostgresProcess(Path folder) {
    this.folder = folder;
    run("initdb", "-A", "trust", "-U", "calve", "-E", "UTF8", "--no-locale", "--no-sync", "data");
    server = launch();
  }

  static Postgres launchNew() {
    try {
      // In the system's folder, since the server may run as a user who cannot enter the checkout.
      Path folder = Files.createTempDirectory("calve-postgres");
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
      return new PostgresProcess(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  void create(String name) {
    run("createdb", "-h", "127.0.0.1", "-p", Integer.toString(port), "-U", "calve", name);
  }

  @Override
  public void stop() {
    if (server.process().isAlive()) {
      run("pg_ctl", "-D", "data", "-m", "fast", "stop");
    }
    server.close();
  }

  @Override
  public void restart() {
    stop();
    server = launch();
  }

  private Child launch() {
    Child child =
        Child.start(
            "PostgreSQL",
            program(
                "postgres",
                "-D",
                "data",
                "-F",
                "-h",
                "127.0.0.1",
                "-p",
                Integer.toString(port),
                "-k",
                ""),
            folder.resolve("server-" + System.nanoTime() + ".log"));
    child.await("it was ready", () -> child.logged().contains("ready to accept connections"));
    return child;
  }

  private void run(String... command) {
    try (Child child = Child.start(command[0], program(command), folder.resolve("tools.log"))) {
      if (child.process().onExit().join().exitValue() != 0) {
        throw child.failure("failed");
      }
    }
  }

  private ProcessBuilder program(String... command) {
    List<String> line = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      // PostgreSQL does not run as root.
      line.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    line.addAll(List.of(command));
    ProcessBuilder program = new ProcessBuilder(line).directory(folder.toFile());
    program.environment().keySet().removeIf(name -> name.startsWith("PG"));
    program.environment().put("LC_ALL", "C");
    return program;
  }

  @Override
  public void close() {
    stop();
    Folders.delete(folder);
  }
}
