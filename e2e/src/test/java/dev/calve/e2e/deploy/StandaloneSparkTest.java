package dev.calve.e2e.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.calve.core.Json;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.SameRows;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.product.Launcher;
import dev.calve.sandbox.product.Service;
import dev.calve.sandbox.spark.Rows;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The job jar on Spark's own distribution: a standalone master with two workers. */
@Tag("external")
@Tag("slow")
class StandaloneSparkTest {
  private static final String QUICK =
      "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC";

  private final Path folder = Lake.folder("standalone");
  private final List<Child> daemons = new ArrayList<>();

  @AfterEach
  void stop() {
    daemons.forEach(Child::close);
  }

  @Test
  void convertsOnBothWorkersAndOutlivesAnExecutor() throws IOException {
    String master = startMaster();
    List<Child> workers = new ArrayList<>();
    for (String name : List.of("one", "two")) {
      workers.add(
          daemon(
              name,
              "worker.Worker",
              "--cores",
              "1",
              "--memory",
              "1g",
              "--work-dir",
              folder.resolve(name).toString(),
              master));
    }
    Database database = Lake.database("standalone");
    database.sql(
        "CREATE TABLE ${db}.referenced (id BIGINT) PARTITIONED BY (p INT) STORED AS PARQUET",
        "INSERT INTO ${db}.referenced SELECT id, id % 6 FROM range(6000)",
        "CREATE TABLE ${db}.rewritten (id BIGINT) PARTITIONED BY (p INT) STORED AS TEXTFILE",
        "INSERT INTO ${db}.rewritten SELECT id, id % 6 FROM range(6000)");
    Rows before = database.sql("SELECT * FROM ${db}.referenced");

    Calve.Running migrate =
        calve(master)
            .start(
                List.of(
                    "migrate",
                    database.table("*"),
                    "--allow-rewrite",
                    "--verify",
                    "full",
                    "--conf=calve.worker.small-table-files=0",
                    "--json"));
    migrate.child().await("both workers ran tasks", () -> ranTasks("one") && ranTasks("two"));
    // The script that became the worker may have left it a dead shell as a child.
    assertThat(
            workers
                .get(0)
                .process()
                .children()
                .filter(child -> child.info().command().orElse("").endsWith("java"))
                .filter(ProcessHandle::destroyForcibly)
                .count())
        .as("executors killed")
        .isEqualTo(1);
    Calve.Result result = migrate.finish().expect(0);

    assertThat(workers.get(0).logged()).contains("exitStatus 137");
    assertThat(result.tables())
        .hasSize(2)
        .allSatisfy(
            status -> {
              assertThat(status.evidence().rowsCompared()).isEqualTo(6000);
              SameRows.assertSame(
                  status.table().toString(),
                  Lake.spark().sql("SELECT * FROM ice." + status.table()),
                  before);
            });
    assertThat(folder.resolve("runner/mailboxes")).isEmptyDirectory();
  }

  @Test
  void failureShowsTheDriversErrorAndItsLog() throws IOException {
    Calve.Result result =
        calve("local[1]").run("doctor", "--conf", "spark.serializer=no.such.Serializer").expect(1);

    assertThat(result.out())
        .containsPattern(
            "failed +runner .*ClassNotFoundException: no.such.Serializer. Its log is /");
  }

  @Test
  void aDriverThatWaitsOnTheClusterIsKilledAtItsTimeLimit() throws IOException {
    String master = startMaster();

    Calve.Result result =
        calve(master)
            .run(
                "doctor",
                "--conf=spark.submit.deployMode=cluster",
                "--conf=calve.runner.start-timeout=20s")
            .expect(1);

    assertThat(result.out()).contains("did not start within 20s");
    assertThat(daemons.get(0).logged()).containsPattern("Kill request for driver-\\S+ submitted");
  }

  @Test
  void aRestartedServiceFindsItsWorkerAndTheJobThatWasRunning() throws IOException {
    Database database = Lake.database("rejoined");
    database.sql("CREATE TABLE ${db}.t STORED AS PARQUET AS SELECT 1 AS id");
    Path data = folder.resolve("data");
    Path attempts =
        database.folder().resolve("t-calve/" + database.table("t") + "/records/attempts");
    List<ProcessHandle> orphans;
    try (Service first = serve(data)) {
      assertThat(
              first
                  .post(
                      "/api/v1/requests",
                      Json.text(Map.of("table", database.table("t"), "action", "migrate")))
                  .statusCode())
          .isEqualTo(202);
      await()
          .atMost(Duration.ofMinutes(5))
          .pollInterval(Duration.ofMillis(10))
          .until(
              () -> {
                File[] mailboxes = folder.resolve("runner/mailboxes").toFile().listFiles();
                return mailboxes != null
                    && Stream.of(mailboxes)
                        .anyMatch(mailbox -> new File(mailbox, "heartbeat").exists());
              });
      List<ProcessHandle> service = first.child().process().children().toList();
      orphans = service.get(0).descendants().toList();
      service.forEach(ProcessHandle::destroyForcibly);
      first.child().process().onExit().join();
    }
    String[] killed = attempts.toFile().list();
    assertThat(killed).hasSize(1);
    assertThat(attempts.resolve(killed[0] + "/build.json")).doesNotExist();

    try (Service second = serve(data)) {
      second
          .child()
          .await(
              "the request was done",
              () ->
                  second
                      .get("/api/v1/tables/" + database.table("t"))
                      .path("phase")
                      .asText()
                      .equals("converted"));

      assertThat(attempts.resolve(killed[0] + "/build.json")).as("the first job's build").exists();
      assertThat(
              second
                  .child()
                  .process()
                  .descendants()
                  .map(child -> child.info().commandLine().orElse("")))
          .as("no second worker")
          .noneMatch(line -> line.contains("SparkSubmit"));
      assertThat(database.sql("SELECT * FROM ice.${db}.t").lines()).containsExactly("1");
    } finally {
      orphans.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private Service serve(Path data) throws IOException {
    Calve calve = calve("local[1]");
    int port = Ports.free();
    ProcessBuilder program =
        Launcher.calve(
            calve.script(), List.of("serve", "--port", "" + port, "--data-dir", data.toString()));
    program.environment().putAll(calve.environment());
    program.environment().put("CALVE_LEASE", "5s");
    program.environment().put("CALVE_ASSESS_ENABLED", "false");
    return Service.start(program, port, folder.resolve("service-" + port + ".log"));
  }

  private String startMaster() throws IOException {
    int port = Ports.free();
    daemon("master", "master.Master", "--port", String.valueOf(port)).awaitPort(port);
    return "spark://127.0.0.1:" + port;
  }

  private Calve calve(String master) throws IOException {
    Path conf =
        Folders.write(
                folder.resolve("conf/spark-defaults.conf"),
                """
        spark.master %s
        spark.ui.enabled false
        spark.driver.host 127.0.0.1
        spark.executor.cores 1
        spark.scheduler.minRegisteredResourcesRatio 1.0
        spark.scheduler.maxRegisteredResourcesWaitingTime 5m
        spark.driver.extraJavaOptions %2$s
        spark.executor.extraJavaOptions %2$s
        """
                    .formatted(master, QUICK))
            .getParent();
    Calve calve =
        Installation.calve()
            .with("SPARK_HOME", Programs.sparkHome().toString())
            .with("SPARK_CONF_DIR", conf.toString())
            .with("SPARK_LOCAL_IP", "127.0.0.1");
    Path script =
        Folders.write(
            folder.resolve("calve"),
            "#!/bin/sh\nexec '%s' \"$@\" --conf calve.runner=spark-submit --conf 'calve.runner.folder=%s'\n"
                .formatted(calve.script(), folder.resolve("runner")));
    assertThat(script.toFile().setExecutable(true)).isTrue();
    return new Calve(script, calve.environment());
  }

  private boolean ranTasks(String worker) {
    try (Stream<Path> files = Files.walk(folder.resolve(worker))) {
      for (Path log : files.filter(file -> file.endsWith("stderr")).toList()) {
        if (Files.readString(log, StandardCharsets.ISO_8859_1).contains("Finished task")) {
          return true;
        }
      }
      return false;
    } catch (IOException | UncheckedIOException notYet) {
      return false;
    }
  }

  private Child daemon(String name, String main, String... arguments) throws IOException {
    Path home = Programs.sparkHome();
    List<String> command =
        new ArrayList<>(
            List.of(
                "org.apache.spark.deploy." + main,
                "--host",
                "127.0.0.1",
                "--webui-port",
                String.valueOf(Ports.free())));
    command.addAll(List.of(arguments));
    ProcessBuilder program =
        Launcher.calve(home.resolve("bin/spark-class"), command).directory(folder.toFile());
    program
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_DAEMON_JAVA_OPTS",
                QUICK + " -Dspark.master.rest.enabled=false"));
    daemons.add(Child.start(name, program, folder.resolve(name + ".log")));
    return daemons.get(daemons.size() - 1);
  }
}
