package dev.calve.catalog.metastore;

import dev.calve.catalog.Fault;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** A relay before a real metastore, to break connections at chosen calls. */
final class Wire implements Closeable {
  private final ServerSocket listener;
  private final int target;
  private final List<Socket> sockets = Collections.synchronizedList(new ArrayList<>());
  private volatile Plan plan = new Plan(Fault.REPLY_LOST, request -> false, new AtomicInteger());

  private record Plan(Fault fault, Predicate<String> request, AtomicInteger left) {}

  Wire(int target) throws IOException {
    this(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()), target);
  }

  Wire(ServerSocket listener, int target) {
    this.listener = listener;
    this.target = target;
    background(
        () -> {
          while (true) {
            relay(listener.accept());
          }
        });
  }

  String uri() {
    return "thrift://127.0.0.1:" + listener.getLocalPort();
  }

  AtomicInteger inject(Fault fault, Predicate<String> request, int times) {
    plan = new Plan(fault, request, new AtomicInteger(times));
    return plan.left;
  }

  private void relay(Socket client) throws IOException {
    Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
    sockets.addAll(List.of(client, server));
    AtomicBoolean muted = new AtomicBoolean();
    pump(server, client, reply -> !muted.get());
    pump(
        client,
        server,
        request -> {
          Plan now = plan;
          if (now.request.test(request) && now.left.getAndUpdate(n -> Math.max(0, n - 1)) > 0) {
            muted.set(true);
            return now.fault == Fault.REPLY_LOST;
          }
          return true;
        });
  }

  private static void pump(Socket from, Socket to, Predicate<String> passes) {
    background(
        () -> {
          try (from;
              to) {
            byte[] bytes = new byte[1 << 16];
            for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
              if (!passes.test(new String(bytes, 0, count, StandardCharsets.ISO_8859_1))) {
                break;
              }
              to.getOutputStream().write(bytes, 0, count);
            }
          }
        });
  }

  private static void background(Closeable work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.close();
              } catch (IOException ignored) {
                // One side hung up.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : List.copyOf(sockets)) {
      socket.close();
    }
  }
}
