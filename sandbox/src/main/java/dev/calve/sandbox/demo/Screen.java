package dev.calve.sandbox.demo;

import dev.calve.sandbox.spark.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The demo's output. */
final class Screen {
  private Screen() {}

  static void step(String title) {
    System.out.println();
    System.out.println(title);
  }

  /** Prints indented text. */
  static void line(String text) {
    System.out.print(text.indent(2));
  }

  /** Prints a result in columns. */
  static void rows(Rows rows) {
    List<List<?>> lines = new ArrayList<>(List.of(rows.columns()));
    lines.addAll(rows.values());
    lines.forEach(
        cells ->
            line(
                cells.stream().map(cell -> " %17s".formatted(cell)).collect(Collectors.joining())));
  }
}
