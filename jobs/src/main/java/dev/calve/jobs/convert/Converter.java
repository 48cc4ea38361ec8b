package dev.calve.jobs.convert;

import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.ConvertJob.Output;
import dev.calve.core.job.ConvertJob.Result;
import dev.calve.core.job.RewriteJob;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Plan;
import dev.calve.core.status.Plan.Strategy;
import dev.calve.jobs.inspect.NameMappings;
import dev.calve.jobs.inspect.ReaderLimits;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.rewrite.FileRewriter;
import dev.calve.jobs.runtime.Execution;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.ParallelCollection;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.jobs.schema.Target;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.verify.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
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
  private static final long LEAST_BIN_BYTES = 32L << 20;

  private final Execution execution;
  private final ConvertJob request;
  private final Safeguards safeguards;
  private final ConversionContext conversion;
  private final @Nullable TableMetadata base;
  private final TableListing.Totals listed;
  private final ParallelCollection<Change> changes;
  private final Survey survey;
  private final Choices choices;
  private final Instant began;

  private Converter(
      Execution execution,
      ConvertJob request,
      Safeguards safeguards,
      ConversionContext conversion,
      TableListing.Totals listed,
      ParallelCollection<Change> changes,
      Instant began) {
    this.began = began;
    this.execution = execution;
    this.request = request;
    this.safeguards = safeguards;
    this.conversion = conversion;
    this.base = base(conversion.environment(), request);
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
            () ->
                new NameMappings(
                    conversion.target(), earlier, unmapped, request.stage().fixesMapping()));
  }

  public static Result run(JobContext job, ConvertJob request) {
    return run(job, request, Safeguards.ALL);
  }

  public static Result run(JobContext job, ConvertJob request, Safeguards safeguards) {
    TableMetadata base = base(job.environment(), request);
    ConversionContext conversion;
    try {
      conversion =
          Preparation.of(
              job,
              request.table(),
              request.options(),
              request.readByAthena(),
              base == null ? null : base.schema());
    } catch (FileRejectedException rejection) {
      return new Result(Plan.NONE, List.of(FileFindings.of(rejection.problem())), null, null, 0, 0);
    }
    // A SerDe may report columns that the catalog does not list.
    Optional<Finding> reserved = DefinitionChecks.reservedColumns(conversion.source());
    if (reserved.isPresent() && base == null) {
      return new Result(Plan.NONE, List.of(reserved.get()), null, null, 0, 0);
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
                    output -> discard(job.environment(), output)));
  }

  /**
   * @param startOver clears what a build that failed its verification has written
   */
  static Result run(
      Execution execution,
      ConvertJob request,
      ConversionContext conversion,
      Safeguards safeguards,
      TableListing.Meter meter,
      Consumer<Output> startOver) {
    Instant began = Instant.now();
    try (TableListing listing = new TableListing(execution, conversion, request, meter);
        ParallelCollection<Change> changes =
            Changes.of(execution, conversion, safeguards, listing, request.base()).cached()) {
      return new Converter(
              execution, request, safeguards, conversion, listing.totals(), changes, began)
          .convert(startOver);
    }
  }

  private static void discard(WorkerEnvironment environment, Output output) {
    Stream.of(output.metadataFolder(), output.dataFolder(), output.inventoryFolder())
        .forEach(environment.storage()::delete);
  }

  private static @Nullable TableMetadata base(WorkerEnvironment environment, ConvertJob request) {
    return request.base() == null
        ? null
        : TableMetadataParser.read(environment.storage().io(), request.base().metadata());
  }

  private Result convert(Consumer<Output> startOver) {
    NameMapping tried = choices.names(safeguards).mapping();
    if (safeguards.looksFor(Code.READS_DIFFERENTLY)
        && !listed.oddities().groups().containsKey(Code.INVALID_SCHEMA)) {
      choices.trial(execution, tried);
    }
    while (true) {
      NameMappings names = choices.names(safeguards);
      Result planned = result(new ProblemCounts(), null, null);
      Output output = request.output();
      if (output == null || Finding.anyBlocks(planned.findings())) {
        return planned;
      }
      Builder.Built built = build(output, planned.plan());
      ProblemCounts found = built.problems().plus(nullColumns(built));
      if (Finding.anyBlocks(
          Finding.accepting(
              FileFindings.of(found, request.options()), request.options().accept()))) {
        return result(found, null, null);
      }
      TableMetadata staged =
          new MetadataStager(
                  conversion,
                  output,
                  base,
                  names.mapping(),
                  ReadTuning.properties(survey.listing.files(), survey.bytes))
              .stage(built, survey.withdrawn);
      StagedMetadata stagedMetadata =
          new StagedMetadata(
              staged.metadataFileLocation(),
              staged.currentSnapshot().snapshotId(),
              built.inventory(),
              survey.listing.text(),
              choices.spareColumns() || (request.base() != null && request.base().spareColumns()),
              names.unmappedNames());
      Verification verification = new Verification(execution, conversion);
      Verification.Outcome outcome = verification.run(stagedMetadata, Verification.Scope.NEW_FILES);
      if (outcome.passed() && outcome.files() == survey.listing.files()) {
        return result(found, stagedMetadata, verification.evidence(outcome, listed.partitions()));
      }
      if (!choices.demote(outcome.misread())) {
        return result(outcome.passed() ? miscounted(outcome) : outcome.faults(), null, null);
      }
      startOver.accept(output);
    }
  }

  /** The columns that are null throughout a table, where no footer explains it. */
  private ProblemCounts nullColumns(Builder.Built built) {
    ProblemCounts counts = new ProblemCounts();
    List<Target> columns = conversion.target().row().children();
    List<String> empty =
        columns.stream()
            .filter(column -> !built.valued().get(column.id()))
            .map(Target::name)
            .toList();
    if (base == null
        && request.stage() != ConvertJob.Stage.BATCH
        && !built.manifests().isEmpty()
        && !empty.isEmpty()
        && !choices.anyColumnStored()) {
      counts.add(
          empty.size() == columns.size() ? Code.ONLY_NULLS : Code.NULL_COLUMNS,
          ProblemCounts.Group.of(conversion.source().location(), 0, String.join(", ", empty)));
    }
    return counts;
  }

  private ProblemCounts miscounted(Verification.Outcome outcome) {
    ProblemCounts counts = new ProblemCounts();
    counts.add(
        Code.VERIFICATION_FAILED,
        ProblemCounts.Group.of(
            conversion.source().location(),
            0,
            "%d files were listed, and %d accounted for"
                .formatted(survey.listing.files(), outcome.files())));
    return counts;
  }

  private Builder.Built build(Output output, Plan plan) {
    String scratch = output.dataFolder() + "/pieces";
    Map<UUID, List<FileRewriter.Copy>> pieces =
        LargeFiles.rewrite(execution, conversion, changes, plan.bytesToRewrite(), scratch);
    Bins bins = new Bins(!request.stage().afterCutover(), binBytes(output, plan), survey.withdrawn);
    Builder builder = new Builder(conversion, output, choices.demoted(), bins, pieces, safeguards);
    long wanted =
        execution.partsFor(plan.bytesToRewrite() >> 20, LEAST_MIB_PER_TASK, MOST_MIB_PER_TASK);
    // Every core gets the same number of tasks, so that none is left with the last one alone.
    long even =
        wanted > execution.cores() ? wanted + Math.floorMod(-wanted, execution.cores()) : wanted;
    Execution.Counter done =
        execution.step(plan.filesToRewrite() > 0 ? "rewriting" : "writing manifests", plan.files());
    Builder.Built built =
        changes
            .mapParts(bins::pack)
            .inAtLeast(Math.toIntExact(Math.min(plan.filesToRewrite(), even)))
            .map(
                bin -> {
                  done.add(bin.size());
                  return bin;
                })
            .sum(builder::build, Builder.Built.NOTHING, Builder.Built::plus);
    if (!pieces.isEmpty()) {
      conversion.storage().delete(scratch);
    }
    return built;
  }

  /** Text takes at least twice the room of Parquet. Smaller bins keep every core busy. */
  private long binBytes(Output output, Plan plan) {
    long target =
        NumberUtils.toLong(
            output.properties().get(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES),
            RewriteJob.USUAL_FILE_BYTES);
    return Math.min(
        2 * target, Math.max(LEAST_BIN_BYTES, plan.bytesToRewrite() / execution.cores()));
  }

  private Result result(
      ProblemCounts more, @Nullable StagedMetadata stagedMetadata, @Nullable Evidence evidence) {
    Options options = request.options();
    ProblemCounts all = listed.oddities().plus(choices.problems()).plus(more);
    List<Finding> findings = new ArrayList<>(FileFindings.of(all, options));
    ProblemCounts.Group unregistered = all.groups().get(Code.UNREGISTERED_FOLDERS);
    if (unregistered != null
        && listed.files() == 0
        && request.base() == null
        && request.stage() != ConvertJob.Stage.BATCH) {
      findings.removeIf(finding -> finding.code() == Code.UNREGISTERED_FOLDERS);
      findings.add(FileFindings.unregisteredPartitions(unregistered));
    }
    Instant lastWrite =
        survey.listing.files() == 0 ? null : Instant.ofEpochMilli(survey.lastWriteMillis);
    Optional.ofNullable(lastWrite).flatMap(FileFindings::recentWrites).ifPresent(findings::add);
    findings.addAll(
        ReaderLimits.findings(conversion, choices.referenced().map(Survey.Kind::sample).toList()));
    List<Finding> accepted = Finding.accepting(findings, options.accept());

    List<ProblemCounts.Group> rewritten =
        Stream.concat(
                all.groups().entrySet().stream()
                    .filter(e -> FileFindings.fixedByRewrite(e.getKey()))
                    .map(Map.Entry::getValue),
                choices.referenced().filter(kind -> options.rewriteAll()).map(Survey.Kind::files))
            .toList();
    boolean hopeless =
        accepted.stream()
            .anyMatch(finding -> finding.blocks() && !FileFindings.fixedByRewrite(finding.code()));
    Estimate.Load copied =
        new Estimate.Load(
            rewritten.stream().mapToLong(ProblemCounts.Group::count).sum(),
            rewritten.stream().mapToLong(ProblemCounts.Group::bytes).sum());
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
                    execution.cores()));
    return new Result(plan, accepted, stagedMetadata, evidence, survey.added, survey.removed);
  }
}
