package dev.calve.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Json;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.product.Launcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The real {@code calve} command, as a process. */
public record Calve(Path script, Map<String, String> environment) {
  /** The checkout's command, with no catalog chosen. */
  public static Calve command() {
    return new Calve(Checkout.root().resolve("calve"), Map.of());
  }

  /** The checkout's command on the shared metastore. */
  public static Calve onLake() {
    return command().with("CALVE_CATALOG", Lake.metastore().uri());
  }

  /** With one more environment variable. */
  public Calve with(String variable, String value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(variable, value);
    return new Calve(script, more);
  }

  public Result run(String... arguments) {
    return run(List.of(arguments));
  }

  public Result run(List<String> arguments) {
    return start(arguments).finish();
  }

  /** Starts it in an empty working folder, and returns at once. */
  public Running start(List<String> arguments) {
    Path folder = Lake.folder("command");
    Path out = folder.resolve("stdout");
    ProcessBuilder program =
        Launcher.calve(script, arguments).directory(folder.toFile()).redirectOutput(out.toFile());
    program.environment().putAll(environment);
    return new Running(Child.startPiped("calve", program, folder.resolve("stderr")), out);
  }

  /** A command that was started. */
  public record Running(Child child, Path out) {
    /** Its standard output so far. */
    public String printed() {
      try {
        return new String(Files.readAllBytes(out), StandardCharsets.UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** Waits for its end. */
    public Result finish() {
      try (child) {
        if (!child.process().waitFor(20, TimeUnit.MINUTES)) {
          throw child.failure("did not end");
        }
        return new Result(child.process().exitValue(), printed(), child.logged());
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** How a command ended. */
  public record Result(int status, String out, String err) {
    /** Asserts the exit status, showing all output if it is another. */
    public Result expect(int expected) {
      assertThat(status).as("exit status, after:%n%s%n%s", out, err).isEqualTo(expected);
      return this;
    }

    /** The statuses that {@code --json} printed. */
    public List<TableStatus> tables() {
      return Json.read(out, Document.class).tables();
    }

    public TableStatus table(String name) {
      return tables().stream()
          .filter(status -> status.table().equals(TableName.parse(name)))
          .findFirst()
          .orElseThrow(() -> new AssertionError("No status of " + name + " in " + this));
    }
  }

  record Document(List<TableStatus> tables) {}
}
