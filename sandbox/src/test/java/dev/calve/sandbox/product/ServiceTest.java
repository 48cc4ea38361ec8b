package dev.calve.sandbox.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Jvm;
import dev.calve.sandbox.process.Ports;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceTest {
  /** A fake service that is always caught while it tries its port. */
  static final class TriesItsPort {
    private TriesItsPort() {}

    public static void main(String[] args) throws Exception {
      int port = Integer.parseInt(args[0]);
      try (ServerSocket trial = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        trial.accept().close();
      }
      Thread.sleep(500);
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
      server.createContext(
          "/",
          exchange -> {
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
          });
      server.start();
    }
  }

  @Test
  void waitsForAServiceThatOpensAndClosesItsPortBeforeItServes(@TempDir Path folder) {
    int port = Ports.free();
    ProcessBuilder program =
        Jvm.program(
            folder,
            List.of(Checkout.root().resolve("sandbox/target/test-classes")),
            List.of(),
            TriesItsPort.class.getName(),
            String.valueOf(port));

    try (Service service = Service.start(program, port, folder.resolve("log"))) {
      assertThat(Service.send(service.request("/")).statusCode()).isEqualTo(200);
    }
  }
}
