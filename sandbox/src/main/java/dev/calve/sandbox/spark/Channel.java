package dev.calve.sandbox.spark;

import static java.util.Objects.requireNonNull;

import dev.calve.sandbox.process.Child;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** This end of the pipes to the Spark process, whose main class describes the messages. */
final class Channel implements AutoCloseable {
  private final Child child;
  private final ObjectOutputStream requests;
  private final Map<String, CompletableFuture<Object[]>> waiting = new ConcurrentHashMap<>();

  Channel(Child child) {
    this.child = child;
    try {
      requests = new ObjectOutputStream(child.process().getOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread reader = new Thread(this::readAnswers, "stock-spark");
    reader.setDaemon(true);
    reader.start();
  }

  @SuppressWarnings("unchecked")
  Rows call(String session, String verb, String text) {
    String id = UUID.randomUUID().toString();
    CompletableFuture<Object[]> future = new CompletableFuture<>();
    waiting.put(id, future);
    send(new String[] {id, session, verb, text});
    CompletableFuture.anyOf(future, child.process().onExit())
        .orTimeout(15, TimeUnit.MINUTES)
        .join();
    if (!future.isDone()) {
      throw child.failure("ended during: " + text);
    }
    Object[] answer = future.join();
    if (!"".equals(answer[1])) {
      throw new SqlFailure(text, (String) answer[1]);
    }
    return new Rows(
        (List<String>) answer[2],
        (List<String>) answer[3],
        (List<List<@Nullable Object>>) requireNonNull(wrapped(answer[4])));
  }

  private synchronized void send(String[] request) {
    try {
      requests.writeObject(request);
      requests.reset();
      requests.flush();
    } catch (IOException e) {
      throw child.failure("takes no more statements");
    }
  }

  private void readAnswers() {
    try (ObjectInputStream answers = new ObjectInputStream(child.process().getInputStream())) {
      while (true) {
        Object[] answer = (Object[]) answers.readObject();
        requireNonNull(waiting.remove((String) answer[0])).complete(answer);
      }
    } catch (IOException | ClassNotFoundException ended) {
      // Each waiting caller reports it, with the log.
    } finally {
      child.close();
    }
  }

  @Override
  public void close() {
    child.close();
  }

  /** Wraps byte arrays, so that rows compare by content. */
  private static @Nullable Object wrapped(@Nullable Object value) {
    if (value instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>();
      list.forEach(element -> elements.add(wrapped(element)));
      return elements;
    }
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, entry) -> entries.put(wrapped(key), wrapped(entry)));
      return entries;
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
