package dev.calve.cli.terminal;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.calve.core.Json;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;

/** Results go to standard output, all else to standard error. Safe for use by many threads. */
public final class Terminal {
  private static final String ERASE_LINE = "\r\u001b[K";
  private static final int LIVE_WIDTH = 79;

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean interactive;
  private boolean liveLineShown;
  private boolean wroteJson;

  /** An interactive terminal can redraw a line. */
  public Terminal(PrintWriter out, PrintWriter err, boolean interactive) {
    this.out = out;
    this.err = err;
    this.interactive = interactive;
  }

  public PrintWriter out() {
    return out;
  }

  public PrintWriter err() {
    return err;
  }

  boolean interactive() {
    return interactive;
  }

  public void print(String line) {
    print(List.of(line));
  }

  /** Prints lines of the result, with no other thread's lines between them. */
  public synchronized void print(List<String> lines) {
    clear();
    lines.forEach(line -> out.println(printable(line).stripTrailing()));
    out.flush();
  }

  public synchronized void json(Object document) {
    clear();
    try {
      out.println(Json.mapper().writerWithDefaultPrettyPrinter().writeValueAsString(document));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
    out.flush();
    wroteJson = true;
  }

  public synchronized boolean wroteJson() {
    return wroteJson;
  }

  public synchronized void note(String line) {
    clear();
    err.println(printable(line));
    err.flush();
  }

  public void warn(String message) {
    note("calve: warning: " + message);
  }

  public void error(String message) {
    note("calve: " + message);
  }

  /** A line that the next one replaces, where the terminal can do that. */
  synchronized void live(String line) {
    if (!interactive) {
      note(line);
      return;
    }
    String text = printable(line);
    // The figures are at the end, and a line that wraps cannot be redrawn.
    int excess = text.length() - LIVE_WIDTH;
    err.print(ERASE_LINE + (excess > 0 ? "..." + text.substring(excess + 3) : text));
    err.flush();
    liveLineShown = true;
  }

  synchronized void clear() {
    if (liveLineShown) {
      err.print(ERASE_LINE);
      err.flush();
      liveLineShown = false;
    }
  }

  /**
   * Removes control characters: names and messages come from the warehouse, and are not trusted.
   */
  private static String printable(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }
}
