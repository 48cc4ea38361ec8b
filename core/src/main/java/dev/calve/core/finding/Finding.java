package dev.calve.core.finding;

import java.io.Serializable;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** What is the matter with a table, and what to do about it. */
public record Finding(Code code, Severity severity, String message, String remedy)
    implements Serializable {
  public static Finding blocker(Code code, String message, String remedy) {
    return new Finding(code, Severity.BLOCKER, message, remedy);
  }

  public static Finding warning(Code code, String message, String remedy) {
    return new Finding(code, Severity.WARNING, message, remedy);
  }

  public static Finding info(Code code, String message, String remedy) {
    return new Finding(code, Severity.INFO, message, remedy);
  }

  public boolean blocks() {
    return severity == Severity.BLOCKER;
  }

  public static boolean anyBlocks(Collection<Finding> findings) {
    return findings.stream().anyMatch(Finding::blocks);
  }

  /** Turns the blockers that the user accepted into warnings, and puts the gravest first. */
  public static List<Finding> accepting(Collection<Finding> findings, Set<Code> accepted) {
    return findings.stream()
        .map(
            f ->
                f.blocks() && f.code.acceptable() && accepted.contains(f.code)
                    ? warning(f.code, f.message + " This was accepted.", f.remedy)
                    : f)
        .distinct()
        .sorted(Comparator.comparing(Finding::severity).reversed())
        .toList();
  }
}
