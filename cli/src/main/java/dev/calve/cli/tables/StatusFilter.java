package dev.calve.cli.tables;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that narrow {@code status}. A table must match each that is given. */
final class StatusFilter {
  @Option(
      names = "--phase",
      paramLabel = "PHASE",
      split = ",",
      converter = PhaseConverter.class,
      description = "Only tables in this phase, such as blocked. Repeatable.")
  private List<Phase> phases = new ArrayList<>();

  @Option(names = "--owner", paramLabel = "OWNER", description = "Only this owner's. Repeatable.")
  private List<String> owners = new ArrayList<>();

  @Option(
      names = "--finding",
      paramLabel = "CODE",
      split = ",",
      converter = CodeConverter.class,
      description = "Only tables with this finding, such as LATE_FILES. Repeatable.")
  private List<Code> findings = new ArrayList<>();

  boolean matches(TableStatus status) {
    return (phases.isEmpty() || phases.contains(status.phase()))
        && (owners.isEmpty() || owners.stream().anyMatch(o -> o.equalsIgnoreCase(status.owner())))
        && (findings.isEmpty()
            || status.findings().stream().map(Finding::code).anyMatch(findings::contains));
  }

  static final class PhaseConverter implements ITypeConverter<Phase> {
    @Override
    public Phase convert(String word) {
      try {
        return UserInput.choice(word, Phase.class);
      } catch (CalveException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  static final class CodeConverter implements ITypeConverter<Code> {
    @Override
    public Code convert(String word) {
      String nearest = UserInput.nearest(word, Stream.of(Code.values()).map(Code::name).toList());
      if (!UserInput.fold(nearest).equals(UserInput.fold(word))) {
        throw new TypeConversionException(
            "'%s' is not a finding's code. Did you mean %s?".formatted(word, nearest));
      }
      return Code.valueOf(nearest);
    }
  }
}
