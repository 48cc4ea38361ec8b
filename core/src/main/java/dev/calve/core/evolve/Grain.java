package dev.calve.core.evolve;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The time transforms, from the coarsest to the finest. */
public enum Grain {
  YEAR,
  MONTH,
  DAY,
  HOUR;

  public static Optional<Grain> of(String transform) {
    return Arrays.stream(values()).filter(grain -> grain.label().equals(transform)).findFirst();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean finerThan(Grain other) {
    return compareTo(other) > 0;
  }
}
