package dev.calve.engine.spark.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.SparkVersion;
import dev.calve.core.settings.CalveSettings.Runner;
import dev.calve.engine.spark.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunnerSettingsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "0, 0, 0, 2",
    "0, 60001, 0, 4",
    "100000, 0, 0, 5",
    "1, 1, 701, 8",
    "1, 9000000, 0, 20",
    "1, 1, 8000000000, 20"
  })
  void sizesByFilesAndBytesWithinTheLimits(long partitions, long files, long gib, int executors) {
    assertThat(
            new RunnerSettings(Runners.engine(folder))
                .executors(new Workload(partitions, files, gib << 30)))
        .isEqualTo(executors);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      kubernetes     | calve.runner.max-executors=0       | a number from 1
      kubernetes     | calve.runner.min-executors=21      | is above
      kubernetes     | calve.runner.timeout=soon          | calve.runner.timeout:
      kubernetes     | calve.runner.folder=               | needs the setting calve.runner.folder
      kubernetes     | calve.runner.folder=jobs           | absolute path
      kubernetes     | calve.runner.timeout=1h            | calve.runner.kubernetes.image
      kubernetes     | s3.secret-access-key=hunter2       | s3.secret-access-key is a secret
      kubernetes     | calve.runner.kubernetes.template=x | cannot be read
      emr-serverless | fs.s3a.secret.key=hunter2          | is a secret
      emr-serverless | calve.runner.timeout=1h            | calve.runner.emr.application
      spark-submit   | calve.runner.timeout=1h            | SPARK_HOME
      spark-submit   | calve.runner.spark-home=/nowhere   | no bin/spark-submit
      """)
  void namesAWrongSetting(String runner, String setting, String message) {
    assertThatThrownBy(
            () ->
                ClusterRunner.open(
                    UserInput.choice(runner, Runner.class),
                    Runners.engine(folder, setting),
                    Runners.storage()))
        .isInstanceOfSatisfying(
            CalveException.class, e -> assertThat(e.kind()).isEqualTo(CalveException.Kind.USAGE))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void theDefaultLeastSizeYieldsToAGivenGreatest() {
    assertThat(
            new RunnerSettings(Runners.engine(folder, "calve.runner.max-executors=1"))
                .executors(Workload.UNKNOWN))
        .isEqualTo(1);
  }

  @Test
  void sparkSubmitKeepsTheSitesDefaultsAndCountsStandaloneCores() throws IOException {
    Files.createDirectories(folder.resolve("bin"));
    assertThat(Files.createFile(folder.resolve("bin/spark-submit")).toFile().setExecutable(true))
        .isTrue();
    Files.writeString(
        Files.createDirectories(folder.resolve("conf")).resolve("spark-defaults.conf"),
        "spark.master spark://master:7077\r\nspark.executor.cores   4 \r\nspark.executor.memory 8g\r\n");
    RunnerSettings settings =
        new RunnerSettings(
            Runners.engine(
                folder,
                "calve.runner.spark-home=" + folder,
                "calve.runner.jar=hdfs:/job.jar",
                "spark.executor.memory=2g",
                "fs.defaultFS=hdfs://nn"));

    assertThat(
            new SparkSubmit(settings, Runners.storage()).sparkSettings(new Workload(0, 60_000, 0)))
        .containsEntry("spark.master", "spark://master:7077")
        .containsEntry("spark.cores.max", "12")
        .containsEntry("spark.executor.memory", "2g")
        .containsEntry("spark.calve.conf.fs.defaultFS", "hdfs://nn")
        .allSatisfy((key, value) -> assertThat(key).doesNotContain("runner"));
  }

  @Test
  void templateGivesAllButWhatCalveMustDecide() throws IOException {
    Path template =
        Files.writeString(
            folder.resolve("template.yaml"),
            "\uFEFF"
                + """
        metadata: {name: mine, namespace: batch, labels: {team: data}}
        spec:
          image: calve-job:1
          mainClass: Other
          restartPolicy: {type: Always}
          sparkConf:
          executor: {memory: 8g, instances: 99}
        """
                    .replace("\n", "\r\n"));
    SparkApplication definition =
        new SparkApplication(
            new RunnerSettings(
                Runners.engine(folder, "calve.runner.kubernetes.template=" + template)),
            Runners.storage());

    JsonNode resource = definition.render(new Mailbox("s3://b/Mail Box"), Workload.UNKNOWN);

    assertThat(definition.namespace()).contains("batch");
    assertThat(resource.at("/metadata/name").asText()).matches("calve-[0-9a-f]{20}");
    assertThat(
            Stream.of(
                    "/metadata/labels/team",
                    "/spec/image",
                    "/spec/mainClass",
                    "/spec/arguments/0",
                    "/spec/restartPolicy/type",
                    "/spec/executor/memory",
                    "/spec/executor/instances")
                .map(path -> resource.at(path).asText()))
        .containsExactly(
            "data", "calve-job:1", Mailbox.WORKER_CLASS, "s3://b/Mail Box", "Never", "8g", "2");
  }

  @Test
  void driversErrorIsItsDeepestCause() {
    assertThat(
            DriverLog.error(
                """
        26/03/14 09:30:00 ERROR SparkContext: Error initializing SparkContext.
        Exception in thread "main" java.lang.RuntimeException: wrapped
        \tat dev.calve.jobs.worker.Worker.main(Worker.java:1)
        Caused by: java.net.UnknownHostException: namenode
        26/03/14 09:30:01 INFO ShutdownHookManager: Shutdown hook called
        """))
        .isEqualTo("java.net.UnknownHostException: namenode");
  }

  private JsonNode spec(String template, String... settings) throws IOException {
    List<String> all = new ArrayList<>(List.of(settings));
    all.add(
        "calve.runner.kubernetes.template="
            + Files.writeString(folder.resolve("template.yaml"), template));
    return new SparkApplication(
            new RunnerSettings(Runners.engine(folder, all.toArray(String[]::new))),
            Runners.storage())
        .render(new Mailbox("s3://b/m"), Workload.UNKNOWN)
        .path("spec");
  }

  @Test
  void sparkSettingsBeatTheTemplatesFields() throws IOException {
    JsonNode spec =
        spec(
            "spec: {image: job, driver: {cores: 1}, executor: {memory: 4g}}",
            "spark.executor.memory=16g",
            "spark.driver.cores=3");

    assertThat(spec.at("/executor/memory").textValue()).isEqualTo("16g");
    assertThat(spec.at("/driver/cores").intValue()).isEqualTo(3);
  }

  @Test
  void theOperatorIsGivenNoJarOfThisMachine() throws IOException {
    Path jar = Files.writeString(folder.resolve("serde.jar"), "classes");

    assertThat(
            spec("spec: {image: job}", "spark.jars=" + jar + ",s3://b/other.jar")
                .path("sparkConf")
                .path("spark.jars")
                .asText())
        .startsWith("file:" + folder + "/jars/")
        .endsWith("-serde.jar,s3a://b/other.jar");
  }

  @Test
  void theTemplatesSparkChoosesTheJar() throws IOException {
    assertThat(spec("spec: {image: job, sparkVersion: 4.1.1}").path("mainApplicationFile").asText())
        .endsWith("/calve-job-4.1.jar");
    assertThatThrownBy(() -> spec("spec: {image: job, sparkVersion: 4.10.0}"))
        .hasMessageContaining("no jar for Spark 4.10.0");
  }

  @Test
  void anInstallationOnAnotherScalaIsRefusedByName() {
    assertThatThrownBy(() -> SparkVersion.ofJars(new String[] {"spark-core_2.13-3.5.3.jar"}))
        .hasMessageContaining("no jar for Spark 3.5.3 on Scala 2.13");
  }

  @Test
  void theTargetsCredentialsReachNoJob() {
    RunnerSettings settings =
        new RunnerSettings(
            Runners.engine(
                folder,
                "token=hush",
                "calve.target.credential=id:hush",
                "rest.secret-access-key=hush"));

    settings.refuseSecrets("");

    assertThat(settings.spark(Workload.UNKNOWN).values())
        .noneMatch(value -> value.contains("hush"));
  }
}
