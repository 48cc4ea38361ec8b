package dev.calve.storage.source;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Numbers values as they first appear, so that a page stores each layout once. */
public final class Numbering<T> {
  private final Map<T, Integer> numbers = new LinkedHashMap<>();

  public int numberOf(T value) {
    return numbers.computeIfAbsent(value, absent -> numbers.size());
  }

  public List<T> values() {
    return List.copyOf(numbers.keySet());
  }
}
