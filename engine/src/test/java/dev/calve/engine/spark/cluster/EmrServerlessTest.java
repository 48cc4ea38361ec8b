package dev.calve.engine.spark.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.job.Mailbox;
import dev.calve.engine.spark.JobRunner;
import dev.calve.engine.spark.RunningWorker;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.emrserverless.model.JobRunState;

/** The real SDK against a fake of the service, which cannot run here. */
class EmrServerlessTest {
  private static final String ROLE = "arn:aws:iam::111122223333:role/calve-jobs";

  @TempDir Path folder;
  private FakeEmr emr;
  private Mailbox mailbox;
  private final List<JobRunner> runners = new ArrayList<>();

  @BeforeEach
  void start() throws IOException {
    emr = new FakeEmr();
    mailbox = new Mailbox("file:" + folder + "/mailboxes/1");
    Files.writeString(folder.resolve("calve-job.jar"), "classes");
  }

  @AfterEach
  void stop() {
    runners.forEach(JobRunner::close);
    emr.close();
  }

  /** Each look at the worker comes a minute after the last. */
  private JobRunner runner(String... more) {
    List<String> pairs =
        new ArrayList<>(
            List.of(
                "calve.runner.emr.application=00app",
                "calve.runner.emr.role=" + ROLE,
                "calve.runner.emr.logs=s3a://logs/calve/",
                "calve.runner.jar=" + folder.resolve("calve-job.jar"),
                "emr_serverless.endpoint=" + emr.url()));
    pairs.addAll(List.of(more));
    RunnerSettings settings =
        new RunnerSettings(Runners.engine(folder, pairs.toArray(String[]::new)));
    Storage storage = Runners.storage();
    runners.add(
        new ClusterRunner(
            new EmrServerless(settings, storage),
            settings,
            storage,
            Runners.ticking(Duration.ofMinutes(1))));
    return runners.get(runners.size() - 1);
  }

  @Test
  void requestFollowsTheApisModel() {
    runner("spark.driver.extraJavaOptions=-Da=\"b c\" --x", "calve.runner.timeout=90s")
        .start(mailbox, new Workload(0, 100_000, 0));

    JsonNode request = emr.started.get(0);
    assertThat(request.path("clientToken").asText()).matches("[A-Za-z0-9._-]{1,64}");
    assertThat(request.path("executionRoleArn").asText()).isEqualTo(ROLE);
    assertThat(request.path("executionTimeoutMinutes").asInt()).isEqualTo(2);
    JsonNode submit = request.at("/jobDriver/sparkSubmit");
    assertThat(Path.of(submit.path("entryPoint").asText().replace("file:", "")))
        .hasParent(folder.resolve("jars"))
        .hasContent("classes");
    assertThat(submit.at("/entryPointArguments/0").asText()).isEqualTo(mailbox.folder());
    assertThat(submit.path("sparkSubmitParameters").asText())
        .isEqualTo("--class " + Mailbox.WORKER_CLASS);
    JsonNode spark = request.at("/configurationOverrides/applicationConfiguration/0/properties");
    assertThat(spark.path("spark.executor.instances").asText()).isEqualTo("5");
    assertThat(spark.path("spark.driver.extraJavaOptions").asText()).isEqualTo("-Da=\"b c\" --x");
  }

  @ParameterizedTest
  @EnumSource(JobRunState.class)
  void onlyTheThreeFinalStatesEndAWorker(JobRunState state) {
    RunningWorker worker = runner().start(mailbox, Workload.UNKNOWN);

    emr.state = state.name();

    assertThat(worker.alive())
        .isEqualTo(!Set.of("SUCCESS", "FAILED", "CANCELLED").contains(state.name()));
  }

  @Test
  void lostReplyAndRestartStartNoSecondRun() {
    emr.failNextReply = true;

    runner().start(mailbox, Workload.UNKNOWN);
    runner().start(mailbox, new Workload(0, 1_000_000, 0));

    assertThat(emr.failNextReply).isFalse();
    assertThat(emr.started).hasSize(1);
  }

  @Test
  void failureShowsTheErrorAndTheLogAndAllowsANewRun() {
    JobRunner runner = runner();
    RunningWorker worker = runner.start(mailbox, Workload.UNKNOWN);
    emr.state = "FAILED";

    assertThat(worker.alive()).isFalse();
    assertThat(worker.failure())
        .contains(FakeEmr.DETAILS, "s3://logs/calve/applications/00app/jobs/run1/SPARK_DRIVER/");
    worker.stop();
    runner.start(mailbox, Workload.UNKNOWN);
    assertThat(emr.cancelled).isEmpty();
    assertThat(emr.started).hasSize(2);
  }

  @Test
  void runThatNeverStartsIsCancelled() {
    RunningWorker worker =
        runner("calve.runner.start-timeout=90s").start(mailbox, Workload.UNKNOWN);
    emr.state = "QUEUED";

    assertThat(List.of(worker.alive(), worker.alive())).containsExactly(true, false);
    assertThat(worker.failure()).contains("calve.runner.start-timeout", "QUEUED");
    assertThat(emr.cancelled).containsExactly("run1");
  }

  @Test
  void startedRunOutlivesAnOutageButNotItsTimeLimit() {
    RunningWorker worker =
        runner("calve.runner.start-timeout=1s", "calve.runner.timeout=150s")
            .start(mailbox, Workload.UNKNOWN);
    Runners.storage().write(mailbox.heartbeat(), new byte[1]);

    emr.failing = true;
    assertThat(worker.alive()).isTrue();
    emr.failing = false;

    assertThat(List.of(worker.alive(), worker.alive())).containsExactly(true, false);
    assertThat(worker.failure()).contains("calve.runner.timeout");
    assertThat(emr.cancelled).containsExactly("run1");
  }

  @Test
  void aRunMayHaveFewerExecutorsThanEmrStartsWith() {
    assertThat(runner("calve.runner.max-executors=1").start(mailbox, Workload.UNKNOWN).alive())
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({"emr-6.15.0, EMR release emr-6.15.0", "emr-spark-8.0.0, Spark 4.0"})
  void aSparkWithoutAJarIsRefusedByName(String release, String named) {
    emr.release = release;

    assertThatThrownBy(() -> runner().start(mailbox, Workload.UNKNOWN))
        .hasMessageContaining("no jar for " + named);
    assertThat(emr.started).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"emr-7.13.0, three", "emr-spark-8.1.0, four"})
  void theJarFollowsTheApplicationsRelease(String release, String content) throws IOException {
    emr.release = release;

    runner(
            "calve.runner.jar=",
            "calve.job.jar=" + Files.writeString(folder.resolve("a.jar"), "three"),
            "calve.job.jar-spark4=" + Files.writeString(folder.resolve("b.jar"), "four"))
        .start(mailbox, Workload.UNKNOWN);

    assertThat(
            Path.of(
                emr.started
                    .get(0)
                    .at("/jobDriver/sparkSubmit/entryPoint")
                    .asText()
                    .replace("file:", "")))
        .hasContent(content);
  }
}
