package dev.calve.engine.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Steps that were run from a fresh table to its end.
 *
 * @param broken what went wrong, or null
 */
record Sequence(Setup setup, List<Step> steps, String log, Throwable broken) {
  private static final int LENGTH = 10;

  static Sequence random(long seed) {
    RandomSteps random = new RandomSteps(seed);
    return run(random.setup(), LENGTH, (index, world) -> random.next(world));
  }

  static Sequence of(Setup setup, List<Step> steps) {
    return run(setup, steps.size(), (index, world) -> steps.get(index));
  }

  private static Sequence run(Setup setup, int length, BiFunction<Integer, World, Step> next) {
    List<Step> steps = new ArrayList<>();
    try (Run run = new Run(setup)) {
      try {
        for (int index = 0; index < length; index++) {
          steps.add(next.apply(index, run.world));
          run.take(steps.get(index));
        }
        run.finish();
        return new Sequence(setup, steps, "", null);
      } catch (AssertionError | RuntimeException broken) {
        return new Sequence(setup, steps, run.log(), broken);
      }
    }
  }

  /** A sequence that fails in the same way, and from which no step and no stop can be left out. */
  Sequence shortened() {
    return IntStream.range(0, steps.size())
        .mapToObj(this::simplerAt)
        .flatMap(List::stream)
        .map(simpler -> of(setup, simpler))
        .filter(simpler -> simpler.broken != null && simpler.symptom().equals(symptom()))
        .findFirst()
        .map(Sequence::shortened)
        .orElse(this);
  }

  /** The failure's words, up to the first particular. */
  private String symptom() {
    return String.valueOf(broken.getMessage()).replaceFirst("(?s)(file:|[\\[{\\d\n]).*", "");
  }

  private List<List<Step>> simplerAt(int index) {
    List<Step> without = new ArrayList<>(steps);
    if (without.remove(index) instanceof Step.Ask ask && !ask.stop().equals(Stop.NEVER)) {
      List<Step> unstopped = new ArrayList<>(steps);
      unstopped.set(index, ask.until(Stop.NEVER));
      return List.of(without, unstopped);
    }
    return List.of(without);
  }

  @Override
  public String toString() {
    return "%s\nOn %s: %s\n%s"
        .formatted(
            broken.getMessage(),
            setup,
            steps.stream().map(Step::toString).collect(Collectors.joining("; ")),
            log);
  }
}
