package dev.calve.sandbox.postgres;

import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL on loopback, from the programs on the PATH. Its user is {@code calve}. */
public final class Postgres implements AutoCloseable {
  private final Path folder;
  private final int port = Ports.free();
  private Child server;
  private int databases;

  private Postgres(Path folder) {
    this.folder = folder;
    run("initdb", "-A", "trust", "-U", "calve", "-E", "UTF8", "--no-locale", "--no-sync", "data");
    server = launch();
  }

  public static Postgres start() {
    try {
      // In the system's folder, since the server may run as a user who cannot enter the checkout.
      Path folder = Files.createTempDirectory("calve-postgres");
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
      return new Postgres(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes an empty database, and returns its JDBC URL. */
  public synchronized String newDatabase() {
    String name = "calve" + ++databases;
    run("createdb", "-h", "127.0.0.1", "-p", Integer.toString(port), "-U", "calve", name);
    return "jdbc:postgresql://127.0.0.1:%d/%s?user=calve".formatted(port, name);
  }

  /** Ends every connection, and stops. */
  public void stop() {
    if (server.process().isAlive()) {
      run("pg_ctl", "-D", "data", "-m", "fast", "stop");
    }
    server.close();
  }

  /** Starts it again, on the same port and with the same data. */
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
