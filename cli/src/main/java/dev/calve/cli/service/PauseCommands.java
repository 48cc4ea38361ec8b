package dev.calve.cli.service;

import dev.calve.cli.backend.ServerClient;
import dev.calve.cli.command.RootCommand;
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

  /** Stops the service from starting new work. */
  @Command(name = "pause", description = "With --server: start no new work, on any replica.")
  public static final class Pause implements Runnable {
    @ParentCommand private RootCommand calve;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Shown on the dashboard.")
    private @Nullable String reason;

    @Override
    public void run() {
      send(calve, "pause", reason == null ? Map.of() : Map.of("reason", reason));
    }
  }

  /** Ends a pause. */
  @Command(name = "resume", description = "With --server: end a pause.")
  public static final class Resume implements Runnable {
    @ParentCommand private RootCommand calve;

    @Override
    public void run() {
      send(calve, "resume", Map.of());
    }
  }

  private static void send(RootCommand calve, String route, Map<String, String> body) {
    ServerClient server =
        calve
            .backendOptions()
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
