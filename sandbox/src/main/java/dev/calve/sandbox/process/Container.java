package dev.calve.sandbox.process;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports.Binding;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.AbstractWaitStrategy;
import org.testcontainers.utility.DockerImageName;

/** A server from Testcontainers, on a loopback port that stays the same when it restarts. */
public final class Container implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final GenericContainer<?> container;

  /**
   * Starts it, and returns before the server in it is ready.
   *
   * @param entryPoint in place of the image's own, unless it is empty
   */
  public Container(
      String image,
      int hostPort,
      int port,
      Map<String, String> environment,
      List<String> entryPoint) {
    ExposedPort exposed = ExposedPort.tcp(port);
    container = new GenericContainer<>(DockerImageName.parse(image));
    container.withEnv(environment);
    container.withCreateContainerCmdModifier(
        create -> {
          create.withExposedPorts(exposed);
          requireNonNull(create.getHostConfig())
              .withPortBindings(
                  new PortBinding(Binding.bindIpAndPort("127.0.0.1", hostPort), exposed));
          if (!entryPoint.isEmpty()) {
            create.withEntrypoint(entryPoint);
          }
        });
    container.setWaitStrategy(
        new AbstractWaitStrategy() {
          @Override
          protected void waitUntilReady() {}
        });
    container.start();
  }

  /** Whether the tests asked for containers, and this machine runs Docker. */
  public static boolean wanted() {
    boolean local =
        Files.exists(Path.of("/var/run/docker.sock"))
            || System.getenv().getOrDefault("DOCKER_HOST", "").startsWith("unix:");
    return Boolean.getBoolean("calve.containers")
        && local
        && DockerClientFactory.instance().isDockerAvailable();
  }

  public void await(String what, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (!container.isRunning() || Instant.now().isAfter(deadline)) {
        throw new IllegalStateException(
            container.getDockerImageName() + " ended or stalled before " + what + ":\n" + logged());
      }
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    }
  }

  /** All that it has logged, through every restart. */
  public String logged() {
    return container.getLogs();
  }

  /** Runs a command in it, and returns whether that succeeded. */
  public boolean run(String... command) {
    try {
      return container.execInContainer(command).getExitCode() == 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Keeps its data. */
  public void stop() {
    if (container.isRunning()) {
      container.getDockerClient().stopContainerCmd(container.getContainerId()).exec();
    }
  }

  public void restart() {
    stop();
    container.getDockerClient().startContainerCmd(container.getContainerId()).exec();
  }

  @Override
  public void close() {
    container.stop();
  }
}
