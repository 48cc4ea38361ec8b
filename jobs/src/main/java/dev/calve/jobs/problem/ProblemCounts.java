package dev.calve.jobs.problem;

import dev.calve.core.finding.Code;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Counts files by their problem, and keeps a few names of each kind for the findings. */
public final class ProblemCounts implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int EXAMPLES = 5;

  /** Some files, or folders. The examples map a location to what is the matter with it. */
  public record Group(long count, long bytes, SortedMap<String, String> examples)
      implements Serializable {
    public static Group of(String location, long bytes, String cause) {
      return new Group(1, bytes, new TreeMap<>(Map.of(location, cause)));
    }

    public Group plus(Group other) {
      TreeMap<String, String> first = new TreeMap<>(examples);
      first.putAll(other.examples);
      while (first.size() > EXAMPLES) {
        first.pollLastEntry();
      }
      return new Group(count + other.count, bytes + other.bytes, first);
    }

    public Group because(String cause) {
      TreeMap<String, String> explained = new TreeMap<>(examples);
      explained.replaceAll((location, earlier) -> cause);
      return new Group(count, bytes, explained);
    }

    /** The examples under their causes, as in "too short (a, b); no footer (c); and 4 more". */
    public String describe() {
      Map<String, List<String>> byCause = new LinkedHashMap<>();
      examples.forEach(
          (location, cause) ->
              byCause.computeIfAbsent(cause, absent -> new ArrayList<>()).add(location));
      String named =
          byCause.entrySet().stream()
              .map(
                  e ->
                      e.getKey().isEmpty()
                          ? String.join(", ", e.getValue())
                          : e.getKey() + " (" + String.join(", ", e.getValue()) + ")")
              .collect(Collectors.joining("; "));
      return count > examples.size()
          ? named + "; and " + (count - examples.size()) + " more"
          : named;
    }
  }

  private final EnumMap<Code, Group> groups = new EnumMap<>(Code.class);

  public void add(FileProblem problem, SourceFile file) {
    add(problem.code(), Group.of(file.location(), file.size(), problem.cause()));
  }

  public void add(Code code, Group group) {
    groups.merge(code, group, Group::plus);
  }

  public ProblemCounts plus(ProblemCounts other) {
    ProblemCounts sum = new ProblemCounts();
    groups.forEach(sum::add);
    other.groups.forEach(sum::add);
    return sum;
  }

  public Map<Code, Group> groups() {
    return Collections.unmodifiableMap(groups);
  }
}
