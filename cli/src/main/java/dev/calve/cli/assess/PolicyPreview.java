package dev.calve.cli.assess;

import dev.calve.cli.backend.Backend;
import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.evolve.Refine;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.policy.Decision;
import dev.calve.core.policy.Policy;
import dev.calve.core.policy.Rule;
import dev.calve.core.policy.Standing;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Asks a policy about a table as the service would, and changes nothing. */
record PolicyPreview(Policy policy) {
  static PolicyPreview read(Path file) {
    try {
      return new PolicyPreview(Policy.parse(Files.readAllBytes(file), file.toString()));
    } catch (IOException e) {
      throw CalveException.usage(
          "Cannot read the policy %s%s"
              .formatted(
                  file, Files.exists(file) ? ": " + e.getMessage() : ": there is no such file."));
    }
  }

  /** The assessment under the matching rule's options, with the decision as its summary. */
  TableStatus assess(Backend backend, TableName table, Options given, ProgressListener listener) {
    HiveTable entry = backend.describe(table);
    Optional<Rule> rule = policy.ruleFor(table);
    Options options = rule.map(Rule::options).orElse(given);
    TableStatus now = backend.status(table, options);
    TableStatus assessed = backend.run(Request.of(table, Action.ASSESS, options), listener);
    Instant lastWrite =
        Optional.ofNullable(assessed.plan()).map(Plan::lastWrite).orElse(Instant.EPOCH);
    boolean lateFiles = now.findings().stream().anyMatch(f -> f.code() == Code.LATE_FILES);

    List<TableStatus> tried = new ArrayList<>(List.of(assessed));
    Function<Request, TableStatus> dryRun =
        request -> {
          tried.add(0, backend.run(request, listener));
          return tried.get(0);
        };
    Decision decision =
        Decision.decide(
            policy,
            new Decision.TableFacts(
                entry,
                now.phase(),
                lateFiles,
                MirrorStatus.current(now.mirror()),
                () -> lastWrite,
                dryRun,
                Standing.unknown(Instant.now())),
            Instant.now());

    TableStatus result = tried.get(0);
    boolean acts =
        rule.filter(
                r -> entry.iceberg() ? r.evolution() != null : r.convert() != Rule.Convert.NEVER)
            .isPresent();

    String later =
        entry.iceberg() || !acts
            ? ""
            : rule.map(Rule::evolution).map(PolicyPreview::afterConversion).orElse("");
    String blocked = acts && Finding.anyBlocks(result.findings()) ? " That is blocked." : "";
    return result.withSummary(decision.reason() + blocked + later);
  }

  private static String afterConversion(Evolution evolution) {
    List<String> parts = new ArrayList<>();
    if (!evolution.columns().none()) {
      parts.add("changes its columns");
    }
    if (evolution.partitionBy() != null) {
      parts.add("partitions it by " + evolution.partitionBy());
    }
    Refine refine = evolution.refine();
    if (refine != null) {
      parts.add(
          "refines it towards %s(%s) if recent partitions pass %s"
              .formatted(refine.to().label(), refine.column(), Units.bytes(refine.threshold())));
    }
    return parts.isEmpty()
        ? ""
        : " Once it is Iceberg, the rule " + String.join(", and ", parts) + ".";
  }
}
