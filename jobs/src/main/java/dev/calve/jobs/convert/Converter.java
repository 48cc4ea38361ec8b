package dev.calve.jobs.convert;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.ConvertJob.Output;
import dev.calve.core.job.ConvertJob.Result;
import dev.calve.core.job.Mirror;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Plan;
import dev.calve.core.status.Plan.Strategy;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.JobContext;
import dev.calve.jobs.Refusal;
import dev.calve.jobs.Site;
import dev.calve.jobs.Tally;
import dev.calve.jobs.inspect.NameMappings;
import dev.calve.jobs.inspect.TrinoLimits;
import dev.calve.jobs.spread.Spread;
import dev.calve.jobs.spread.Tasks;
import dev.calve.jobs.verify.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/** Runs a {@link ConvertJob}: list, inspect, choose, build, verify. */
public final class Converter {
  private static final int LEAST_MIB_PER_TASK = 4;
  private static final int MOST_MIB_PER_TASK = 256;

  private final Tasks tasks;
  private final ConvertJob request;
  private final Safeguards safeguards;
  private final Conversion conversion;
  private final @Nullable TableMetadata base;
  private final TableListing.Totals listed;
  private final Spread<Change> changes;
  private final Survey survey;
  private final Choices choices;
  private final Instant began;

  private Converter(
      Tasks tasks,
      ConvertJob request,
      Safeguards safeguards,
      Conversion conversion,
      TableListing.Totals listed,
      Spread<Change> changes,
      Instant began) {
    this.began = began;
    this.tasks = tasks;
    this.request = request;
    this.safeguards = safeguards;
    this.conversion = conversion;
    this.base = base(conversion.site(), request);
    this.listed = listed;
    this.changes = changes;
    this.survey = changes.sum(Survey::of, new Survey(), Survey::plus);
    NameMapping earlier =
        base == null
            ? null
            : NameMappingParser.fromJson(base.property(TableProperties.DEFAULT_NAME_MAPPING, "[]"));
    List<String> unmapped = request.base() == null ? List.of() : request.base().unmappedNames();
    this.choices =
        new Choices(
            conversion,
            survey,
            () -> new NameMappings(conversion.target(), earlier, unmapped, request.fixedMapping()));
  }

  public static Result run(JobContext job, ConvertJob request) {
    return run(job, request, Safeguards.ALL);
  }

  public static Result run(JobContext job, ConvertJob request, Safeguards safeguards) {
    TableMetadata base = base(job.site(), request);
    Conversion conversion;
    try {
      conversion =
          Preparation.of(
              job,
              request.table(),
              request.options(),
              request.declaredTypesRule(),
              base == null ? null : base.schema());
    } catch (Refusal refusal) {
      return new Result(Plan.NONE, List.of(FileFindings.of(refusal.trouble())), null, null, 0, 0);
    }
    return SmallTables.convert(job, request, conversion, safeguards)
        .orElseGet(
            () ->
                run(
                    job,
                    request,
                    conversion,
                    safeguards,
                    entry -> {},
                    output -> discard(job.site(), output)));
  }

  /**
   * @param startOver clears what a build that failed its verification has written
   */
  static Result run(
      Tasks tasks,
      ConvertJob request,
      Conversion conversion,
      Safeguards safeguards,
      TableListing.Meter meter,
      Consumer<Output> startOver) {
    Instant began = Instant.now();
    try (TableListing listing = new TableListing(tasks, conversion, request.partitions(), meter);
        Spread<Change> changes =
            Changes.of(tasks, conversion, safeguards, listing, request.base()).kept()) {
      return new Converter(tasks, request, safeguards, conversion, listing.totals(), changes, began)
          .convert(startOver);
    }
  }

  private static void discard(Site site, Output output) {
    Stream.of(output.metadataFolder(), output.dataFolder(), output.inventoryFolder())
        .forEach(site.storage()::delete);
  }

  private static @Nullable TableMetadata base(Site site, ConvertJob request) {
    return request.base() == null
        ? null
        : TableMetadataParser.read(site.storage().io(), request.base().metadata());
  }

  private Result convert(Consumer<Output> startOver) {
    NameMapping tried = choices.names(safeguards).mapping();
    if (safeguards.looksFor(Code.READS_DIFFERENTLY)
        && !listed.oddities().groups().containsKey(Code.INVALID_SCHEMA)) {
      choices.trial(tasks, tried);
    }
    while (true) {
      NameMappings names = choices.names(safeguards);
      Result planned = result(new Tally(), null, null);
      Output output = request.output();
      if (output == null || Finding.anyBlocks(planned.findings())) {
        return planned;
      }
      Builder.Built built = build(output, planned.plan());
      if (Finding.anyBlocks(FileFindings.of(built.troubles(), request.options()))) {
        return result(built.troubles(), null, null);
      }
      TableMetadata staged =
          new Staging(
                  conversion,
                  output,
                  base,
                  names.mapping(),
                  ReadTuning.properties(survey.listing.files(), survey.bytes))
              .stage(built.manifests(), survey.withdrawn);
      Mirror mirror =
          new Mirror(
              staged.metadataFileLocation(),
              staged.currentSnapshot().snapshotId(),
              built.inventory(),
              survey.listing.text(),
              choices.spareColumns() || (request.base() != null && request.base().spareColumns()),
              names.unmappedNames());
      Verification verification = new Verification(tasks, conversion);
      Verification.Outcome outcome = verification.run(mirror, Verification.Scope.NEW_FILES);
      if (outcome.passed() && outcome.files() == survey.listing.files()) {
        return result(
            built.troubles(), mirror, verification.evidence(outcome, listed.partitions()));
      }
      if (!choices.demote(outcome.misread())) {
        return result(outcome.passed() ? miscounted(outcome) : outcome.faults(), null, null);
      }
      startOver.accept(output);
    }
  }

  private Tally miscounted(Verification.Outcome outcome) {
    Tally tally = new Tally();
    tally.add(
        Code.VERIFICATION_FAILED,
        Tally.Group.of(
            conversion.source().location(),
            0,
            "%d files were listed, and %d accounted for"
                .formatted(survey.listing.files(), outcome.files())));
    return tally;
  }

  private Builder.Built build(Output output, Plan plan) {
    Builder builder = new Builder(conversion, output, choices.demoted(), safeguards);
    long wanted =
        tasks.partsFor(plan.bytesToRewrite() >> 20, LEAST_MIB_PER_TASK, MOST_MIB_PER_TASK);
    // Every core gets the same number of tasks, so that none is left with the last one alone.
    long even = wanted > tasks.cores() ? wanted + Math.floorMod(-wanted, tasks.cores()) : wanted;
    Tasks.Counter done =
        tasks.step(plan.filesToRewrite() > 0 ? "rewriting" : "writing manifests", plan.files());
    return changes
        .widened(Math.toIntExact(Math.min(plan.filesToRewrite(), even)))
        .map(
            change -> {
              done.add(1);
              return change;
            })
        .sum(builder::build, Builder.Built.NOTHING, Builder.Built::plus);
  }

  private Result result(Tally more, @Nullable Mirror mirror, @Nullable Evidence evidence) {
    Options options = request.options();
    Tally all = listed.oddities().plus(choices.troubles()).plus(more);
    List<Finding> findings = new ArrayList<>(FileFindings.of(all, options));
    Tally.Group unregistered = all.groups().get(Code.UNREGISTERED_FOLDERS);
    if (unregistered != null
        && listed.files() == 0
        && request.base() == null
        && !request.partial()) {
      findings.removeIf(finding -> finding.code() == Code.UNREGISTERED_FOLDERS);
      findings.add(FileFindings.unregisteredPartitions(unregistered));
    }
    Instant lastWrite =
        survey.listing.files() == 0 ? null : Instant.ofEpochMilli(survey.lastWriteMillis);
    Optional.ofNullable(lastWrite).flatMap(FileFindings::recentWrites).ifPresent(findings::add);
    TrinoLimits.warning(conversion, survey.referenced.values().stream().map(Survey.Kind::sample))
        .ifPresent(findings::add);
    List<Finding> accepted = Finding.accepting(findings, options.accept());

    List<Tally.Group> rewritten =
        all.groups().entrySet().stream()
            .filter(e -> FileFindings.mendable(e.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    boolean hopeless =
        accepted.stream()
            .anyMatch(finding -> finding.blocks() && !FileFindings.mendable(finding.code()));
    Estimate.Load copied =
        new Estimate.Load(
            rewritten.stream().mapToLong(Tally.Group::count).sum(),
            rewritten.stream().mapToLong(Tally.Group::bytes).sum());
    Estimate.Load compared =
        options.verify() == VerifyLevel.FULL
            ? new Estimate.Load(survey.listing.files(), survey.bytes)
            : new Estimate.Load(0, 0);
    Plan plan =
        new Plan(
            hopeless ? Strategy.NONE : rewritten.isEmpty() ? Strategy.REFERENCE : Strategy.REWRITE,
            listed.partitions(),
            survey.listing.files(),
            survey.bytes,
            copied.files(),
            copied.bytes(),
            lastWrite,
            conversion.target().columnPlans(),
            hopeless || request.output() != null
                ? null
                : Estimate.seconds(
                    Duration.between(began, Instant.now()),
                    copied,
                    compared,
                    conversion.source().format(),
                    tasks.cores()));
    return new Result(plan, accepted, mirror, evidence, survey.added, survey.removed);
  }
}
