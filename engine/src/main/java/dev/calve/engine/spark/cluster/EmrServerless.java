package dev.calve.engine.spark.cluster;

import dev.calve.core.CalveException;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.SparkVersion;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.AwsClients;
import dev.calve.storage.Storage;
import dev.calve.storage.StorageSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.emrserverless.EmrServerlessClient;
import software.amazon.awssdk.services.emrserverless.model.Configuration;
import software.amazon.awssdk.services.emrserverless.model.ConfigurationOverrides;
import software.amazon.awssdk.services.emrserverless.model.JobRun;
import software.amazon.awssdk.services.emrserverless.model.JobRunState;
import software.amazon.awssdk.services.emrserverless.model.JobRunSummary;
import software.amazon.awssdk.services.emrserverless.model.ResourceNotFoundException;
import software.amazon.awssdk.services.emrserverless.model.StartJobRunRequest;

/** Submits a job run to an EMR Serverless application. */
final class EmrServerless implements Cluster {
  private static final int MOST_SETTINGS = 100;
  private static final List<JobRunState> LIVE =
      List.of(
          JobRunState.SUBMITTED,
          JobRunState.QUEUED,
          JobRunState.PENDING,
          JobRunState.SCHEDULED,
          JobRunState.RUNNING);
  private static final Set<JobRunState> ENDED =
      Set.of(JobRunState.SUCCESS, JobRunState.FAILED, JobRunState.CANCELLED);

  private final RunnerSettings settings;
  private final StagedJars jars;
  private final String application;
  private final String role;

  private final String logs;
  private final EmrServerlessClient emr;

  EmrServerless(RunnerSettings settings, Storage storage) {
    this.settings = settings;
    settings.refuseSecrets(
        "A job has the credentials of its execution role. Give calve its own in the AWS_* variables.");
    jars = new StagedJars(settings, storage);
    application =
        settings.require(
            CalveSettings.EMR_APPLICATION, "the id of an EMR Serverless  application for Spark");
    role = settings.require(CalveSettings.EMR_ROLE, "the ARN of the jobs' execution role");

    logs =
        asEmrWritesIt(settings.find(CalveSettings.EMR_LOGS).orElse(settings.folder() + "/logs"))
            .replaceFirst("/+$", "");
    AwsClients aws =
        new AwsClients(
            new StorageSettings(settings.engine().conf(), settings.engine().environment()));
    Region region =
        aws.region()
            .orElseThrow(
                () -> CalveException.usage("EMR Serverless needs a region. Set AWS_REGION."));
    emr = aws.configure(EmrServerlessClient.builder(), "emr_serverless", region).build();
  }

  @Override
  public Submission submit(Mailbox mailbox, Workload workload) {
    String name = Cluster.name(mailbox);
    try {
      return new Run(
          emr
              .listJobRunsPaginator(list -> list.applicationId(application).states(LIVE))
              .jobRuns()
              .stream()
              .filter(run -> name.equals(run.name()))
              .map(JobRunSummary::id)
              .findFirst()
              .orElseGet(() -> emr.startJobRun(request(mailbox, workload)).jobRunId()));
    } catch (SdkException e) {
      throw AwsClients.failure("start a job on the EMR Serverless application " + application, e);
    }
  }

  private StartJobRunRequest request(Mailbox mailbox, Workload workload) {
    Map<String, String> spark = settings.spark(workload);
    // EMR's own defaults resize a run, and start it with three executors, whatever its maximum.
    spark.putIfAbsent("spark.dynamicAllocation.enabled", "false");
    spark.putIfAbsent(
        "spark.dynamicAllocation.initialExecutors", String.valueOf(settings.executors(workload)));
    spark.values().removeIf(String::isBlank);
    spark.computeIfPresent("spark.jars", (key, list) -> asEmrWritesIt(jars.locateAll(list)));
    if (spark.size() > MOST_SETTINGS) {
      throw CalveException.usage(
          "EMR Serverless takes at most %d Spark settings, not %d."
              .formatted(MOST_SETTINGS, spark.size()));
    }
    String entryPoint = asEmrWritesIt(jars.locate(settings.jar(settings.version(this::version))));
    return StartJobRunRequest.builder()
        .applicationId(application)
        .executionRoleArn(role)
        .name(Cluster.name(mailbox))
        // The SDK's retries repeat this token. One derived from the mailbox would return an
        // ended run.
        .clientToken(UUID.randomUUID().toString())
        // EMR's own default ends a run after 12 hours; 0 lifts it.
        .executionTimeoutMinutes(settings.timeout().plusSeconds(59).toMinutes())
        .jobDriver(
            driver ->
                driver.sparkSubmit(
                    submit ->
                        submit
                            .entryPoint(entryPoint)
                            .entryPointArguments(mailbox.folder())
                            .sparkSubmitParameters("--class " + Mailbox.WORKER_CLASS)))
        // As properties, settings need no quoting.
        .configurationOverrides(
            ConfigurationOverrides.builder()
                .applicationConfiguration(
                    Configuration.builder()
                        .classification("spark-defaults")
                        .properties(spark)
                        .build())
                .monitoringConfiguration(
                    monitoring -> monitoring.s3MonitoringConfiguration(s3 -> s3.logUri(logs)))
                .build())
        .build();
  }

  /** The Spark of the application's release. Empty if calve may not ask. */
  private Optional<SparkVersion> version() {
    String release;
    try {
      release =
          emr.getApplication(get -> get.applicationId(application)).application().releaseLabel();
    } catch (AwsServiceException e) {
      if (AwsClients.denied(e)) {
        return Optional.empty();
      }
      throw e;
    }
    if (release.startsWith("emr-7.")) {
      return Optional.of(SparkVersion.V3_5);
    }
    // emr-spark-8.0 has Spark 4.0, and 8.1 has 4.1.
    Matcher eight = Pattern.compile("emr-spark-8[.]([01])[.].*").matcher(release);
    if (!eight.matches()) {
      throw SparkVersion.unsupported(
          "EMR release %s, unless %s says which Spark that has"
              .formatted(release, CalveSettings.SPARK_VERSION));
    }
    return Optional.of(SparkVersion.of("4." + eight.group(1)));
  }

  private static String asEmrWritesIt(String locations) {
    return locations.replaceAll("(^|,)s3[an]://", "$1s3://");
  }

  @Override
  public void close() {
    emr.close();
  }

  private final class Run implements Submission {
    private final String id;
    private String state = "SUBMITTED";
    private boolean ended;

    Run(String id) {
      this.id = id;
    }

    @Override
    public boolean ended() {
      try {
        JobRun run = emr.getJobRun(get -> get.applicationId(application).jobRunId(id)).jobRun();
        String details = Objects.toString(run.stateDetails(), "").strip().replaceAll("\\s+", " ");
        state = run.stateAsString() + (details.isEmpty() ? "" : ": " + details);
        ended = ENDED.contains(run.state());
      } catch (ResourceNotFoundException e) {
        state = "gone";
        ended = true;
      } catch (SdkException e) {
        throw AwsClients.failure("read the EMR Serverless job run " + id, e);
      }
      return ended;
    }

    @Override
    public String report() {
      return "The EMR Serverless job run %s is %s. Its log is in %s/applications/%s/jobs/%s/SPARK_DRIVER/."
          .formatted(id, state, logs, application, id);
    }

    @Override
    public void cancel() {
      try {
        if (!ended) {
          emr.cancelJobRun(cancel -> cancel.applicationId(application).jobRunId(id));
        }
      } catch (SdkException e) {
        throw AwsClients.failure("cancel the EMR Serverless job run " + id, e);
      }
    }
  }
}
