package dev.calve.cli.server;

import dev.calve.cli.Calve;
import dev.calve.core.CalveException;
import dev.calve.core.api.PauseState;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code pause} and {@code resume}. */
@SuppressWarnings("NullAway.Init") // picocli sets the parent
public final class PauseCommands {
  private PauseCommands() {}

  /** Holds new work back. */
  @Command(name = "pause", description = "With --server: start no new work, on any replica.")
  public static final class Pause implements Runnable {
    @ParentCommand private Calve calve;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Shown on the dashboard.")
    private @Nullable String reason;

    @Override
    public void run() {
      send(calve, "pause", reason == null ? Map.of() : Map.of("reason", reason));
    }
  }

  /** Lets it go on. */
  @Command(name = "resume", description = "With --server: end a pause.")
  public static final class Resume implements Runnable {
    @ParentCommand private Calve calve;

    @Override
    public void run() {
      send(calve, "resume", Map.of());
    }
  }

  private static void send(Calve calve, String route, Map<String, String> body) {
    ServerClient server =
        calve
            .connection()
            .server(calve.environment())
            .orElseThrow(() -> CalveException.usage(route + " needs --server URL."));
    if (calve.dryRun()) {
      throw CalveException.usage(route + " has no dry run.");
    }
    PauseState state = server.post(route, body, UUID.randomUUID().toString(), PauseState.class);
    if (calve.json()) {
      calve.terminal().json(state);
    } else {
      calve
          .terminal()
          .print(
              state.paused()
                  ? "Paused by %s. Running jobs finish; no new one starts.".formatted(state.by())
                  : "Resumed.");
    }
  }
}
