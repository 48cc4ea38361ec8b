package dev.calve.cli.command;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.calve.core.UserInput;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a table is converted. */
final class ConversionOptions {
  @Option(
      names = "--allow-rewrite",
      scope = INHERIT,
      order = 20,
      description = "Copy files that Iceberg would misread into new ones.")
  private boolean allowRewrite;

  @Option(
      names = "--rewrite-all",
      scope = INHERIT,
      order = 20,
      description = "Copy every file, so that the table depends on no old folder. See --root.")
  private boolean rewriteAll;

  @Option(
      names = "--verify",
      scope = INHERIT,
      order = 21,
      paramLabel = "sample|full",
      description = "How much content is compared. Default: sample.")
  private VerifyLevel verify = VerifyLevel.SAMPLE;

  private final Set<Code> accepted = EnumSet.noneOf(Code.class);

  @Option(
      names = "--timestamps",
      scope = INHERIT,
      order = 23,
      paramLabel = "TYPE",
      description = "The type for Hive's TIMESTAMP: auto (default), timestamp or timestamptz.")
  private Timestamps timestamps = Timestamps.AUTO;

  @Option(
      names = "--source-zone",
      scope = INHERIT,
      order = 24,
      paramLabel = "ZONE",
      description = "The zone of wall-clock values. Default: UTC.")
  private @Nullable String sourceZone;

  @Option(
      names = "--calendar",
      scope = INHERIT,
      order = 25,
      paramLabel = "CALENDAR",
      description =
          "For dates before 1582 in files that name no calendar: auto (default), julian or gregorian.")
  private Calendar calendar = Calendar.AUTO;

  @Option(
      names = "--root",
      scope = INHERIT,
      order = 26,
      paramLabel = "URI",
      description = "Where calve writes, if not beside each table.")
  private @Nullable String root;

  @Option(
      names = "--accept",
      scope = INHERIT,
      order = 22,
      paramLabel = "CODE",
      split = ",",
      description = "Waive a blocker that is a risk to weigh. Repeatable.")
  void accept(List<String> codes) {
    codes.stream().map(Code::parseAccepted).forEach(accepted::add);
  }

  Options options() {
    return new Options(
        allowRewrite,
        verify,
        Set.copyOf(accepted),
        timestamps,
        sourceZone == null ? null : UserInput.zone(sourceZone),
        calendar,
        root == null ? null : BackendOptions.location("--root", root),
        rewriteAll,
        null);
  }
}
