package dev.calve.sandbox.aws;

import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Ports;
import java.nio.file.Path;

/** moto as Glue. It takes any keys, and ignores versions, page sizes and segments. */
public final class Moto implements AutoCloseable {
  private final int port = Ports.free();
  private final Child child;

  /** Starts it, and waits until it answers. */
  public Moto(Path folder) {
    ProcessBuilder program = new ProcessBuilder("moto_server", "-H", "127.0.0.1", "-p", "" + port);
    program.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    child = Child.start("moto", program, folder.resolve("moto.log"));
    child.awaitPort(port);
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  @Override
  public void close() {
    child.close();
  }
}
