package dev.calve.sandbox.process;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildTest {
  @TempDir Path folder;

  /** Starts a child, prints its pid and waits to be killed. */
  static final class Parent {
    private Parent() {}

    public static void main(String[] args) throws InterruptedException {
      Child child = Child.start("sleep", new ProcessBuilder("sleep", "600"), Path.of("sleep.log"));
      System.out.println(child.process().pid());
      child.process().waitFor();
    }
  }

  @Test
  void endsWhenItsParentIsKilled() {
    List<Path> classes =
        Stream.of("classes", "test-classes")
            .map(Checkout.root().resolve("sandbox/target")::resolve)
            .toList();
    try (Child parent =
        Child.start(
            "parent",
            Jvm.program(folder, classes, List.of(), Parent.class.getName()),
            folder.resolve("log"))) {
      parent.await("its child ran", () -> parent.logged().matches("(?s)(.*\n)?\\d+\n"));
      long pid =
          Long.parseLong(parent.logged().lines().reduce((earlier, later) -> later).orElseThrow());
      ProcessHandle child = ProcessHandle.of(pid).orElseThrow();

      parent.kill();

      // A zombie that nobody reaps is still alive to Java, but has no command.
      await().atMost(Duration.ofMinutes(1)).until(() -> child.info().command().isEmpty());
    }
  }

  @Test
  void showsTheLogOfAProcessThatEndsEarly() {
    try (Child child =
        Child.start(
            "server",
            new ProcessBuilder("sh", "-c", "echo no disk; exit 7"),
            folder.resolve("log"))) {
      assertThatThrownBy(() -> child.awaitPort(Ports.free()))
          .hasMessageContainingAll("status 7", "no disk");
    }
  }
}
