package dev.calve.e2e.speed;

import dev.calve.sandbox.process.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One measurement, taken several times. */
final class Figures {
  private final List<Double> values = new ArrayList<>();

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Prints a line of the result, and keeps it in {@code e2e/target/benchmarks.txt}. */
  static void report(String line) {
    System.out.println(line);
    try {
      Files.writeString(
          Checkout.root().resolve("e2e/target/benchmarks.txt"),
          line + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void add(double value) {
    values.add(value);
  }

  void time(Runnable work) {
    add(seconds(work));
  }

  /** Each of these, divided by the other's of the same run. */
  Figures over(Figures other) {
    Figures ratios = new Figures();
    for (int run = 0; run < values.size(); run++) {
      ratios.add(values.get(run) / other.values.get(run));
    }
    return ratios;
  }

  /** The median, the least and the greatest. */
  @Override
  public String toString() {
    List<Double> sorted = values.stream().sorted().toList();
    return String.format(
        Locale.ROOT,
        "%.2f (%.2f to %.2f)",
        sorted.get(sorted.size() / 2),
        sorted.get(0),
        sorted.get(sorted.size() - 1));
  }
}
