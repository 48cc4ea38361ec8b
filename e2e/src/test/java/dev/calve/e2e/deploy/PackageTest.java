package dev.calve.e2e.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.product.Launcher;
import dev.calve.sandbox.product.Service;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The package works far from the checkout. */
@Tag("external")
@Tag("slow")
class PackageTest {
  @Test
  void servesAndConvertsOnAnEvent() throws IOException {
    Calve calve = Installation.calve();
    Database database = Lake.database("packaged");
    Path folder = Lake.folder("service");
    Path policy =
        Folders.write(
            folder.resolve("policy.yaml"),
            database.expand(
                "rules: [{tables: ${db}.*, convert: in-place, allowRewrite: true, quietFor: 0s}]"));
    int port = Ports.free();
    ProcessBuilder serve =
        Launcher.calve(
            calve.script(),
            List.of(
                "serve",
                "--port",
                String.valueOf(port),
                "--catalog",
                Lake.metastore().uri(),
                "--kafka",
                Lake.kafka().address(),
                "--policy",
                policy.toString(),
                "--conf",
                "calve.kafka.group=packaged",
                "--conf",
                "calve.assess.enabled=false",
                "--conf",
                "calve.topics.events=packaged.events"));

    try (Service service =
        Service.start(serve.directory(folder.toFile()), port, folder.resolve("service.log"))) {
      service.awaitFirstSweep();
      database.sql(
          "CREATE TABLE ${db}.avro STORED AS AVRO AS SELECT 1 AS id",
          "CREATE TABLE ${db}.text STORED AS TEXTFILE AS SELECT 2 AS id");

      Lake.kafka()
          .publish(
              "packaged.events",
              Lake.metastore().events().stream()
                  .filter(event -> event.contains(database.name()))
                  .toArray(String[]::new));

      for (String table : List.of("avro", "text")) {
        JsonNode status =
            await()
                .atMost(Duration.ofMinutes(6))
                .pollInterval(Duration.ofMillis(500))
                .until(
                    () -> service.get("/api/v1/tables/" + database.table(table)),
                    now -> now.path("phase").asText().matches("converted|blocked|failed"));
        assertThat(status.path("phase").asText()).as("%s", status).isEqualTo("converted");
      }
    }
    assertThat(
            database
                .sql("SELECT * FROM ice.${db}.avro UNION ALL SELECT * FROM ice.${db}.text")
                .lines())
        .containsExactly("1", "2");
  }

  @Test
  void doctorFindsAllWellAndLeavesNothing() throws IOException {
    Database database = Lake.database("doctor");
    database.sql("CREATE TABLE ${db}.t STORED AS PARQUET AS SELECT 1 AS id");

    Calve.Result result =
        Installation.calve()
            .run("doctor", database.table("t"), "--kafka", Lake.kafka().address(), "--json")
            .expect(0);

    assertThat(Json.mapper().readTree(result.out()).path("checks"))
        .map(check -> check.path("name").asText() + " " + check.path("outcome").asText())
        .containsExactly(
            "kafka ok", "catalog ok", "storage ok", "events ok", "runner ok", "job ok");
    assertThat(database.folder().toFile().list()).containsExactly("t");
  }

  @Test
  void doctorSaysWhatToFix() {
    String nobody = "127.0.0.1:" + Ports.free();

    Calve.Result result =
        Calve.command()
            .run(
                "doctor",
                "--catalog",
                "thrift://" + nobody,
                "--kafka",
                nobody,
                "--conf",
                "calve.runner=kubernetes",
                "--conf",
                "calve.kafka.client.default.api.timeout.ms=1000",
                "--conf",
                "calve.kafka.client.request.timeout.ms=1000")
            .expect(1);

    assertThat(result.out())
        .containsPattern("failed +kafka +" + nobody + " does not answer")
        .containsPattern("failed +catalog .*" + nobody)
        .containsPattern("skipped +storage")
        .containsPattern("failed +runner .*calve.runner.folder");
  }

  @Test
  void completionKnowsTheCommands() throws IOException {
    Path script = Installation.home().resolve("completion/calve.bash");

    assertThat(
            Programs.run(
                    "bash",
                    "-c",
                    "source \"$0\"; COMP_WORDS=(calve mig) COMP_CWORD=1 COMP_LINE='calve mig'; _complete_calve; echo \"${COMPREPLY[@]}\"",
                    script.toString())
                .out())
        .isEqualToIgnoringWhitespace("migrate");
  }

  @Test
  void sparkDefaultsNamesThePackagesExtension() throws IOException {
    Path jar = Installation.home().toRealPath().resolve("calve-extension.jar");
    Calve calve = new Calve(Installation.home().resolve("bin/calve"), Map.of());
    assertThat(calve.run("spark-defaults").expect(0).out()).contains("spark.jars " + jar + "\n");
    assertThat(classes(jar)).isNotEmpty().allMatch(name -> name.startsWith("dev/calve/extension/"));
  }

  @Test
  void jobJarRepeatsNoClassOfStockSpark() throws IOException {
    Set<String> own = classes(Installation.home().resolve("calve-job.jar"));
    List<Path> stock =
        Checkout.serverClassPath("spark").stream()
            .filter(Files::isRegularFile)
            .filter(
                jar ->
                    !jar.getFileName()
                        .toString()
                        .matches("(iceberg|spark-avro|hive-hcatalog|jspecify).*"))
            .toList();

    assertThat(own).contains("dev/calve/jobs/worker/Worker.class");
    assertThat(stock)
        .hasSizeGreaterThan(100)
        .allSatisfy(
            jar ->
                assertThat(classes(jar).stream().filter(own::contains).limit(3))
                    .as("%s", jar)
                    .isEmpty());
  }

  /** A serializable lambda whose signature kept an old name fails on the executor. */
  @Test
  void jobJarsKeepNoSignatureWithANameThatWasRelocated() throws IOException {
    for (String name : List.of("calve-job.jar", "calve-job-4.1.jar")) {
      Path jar = Installation.home().resolve(name);
      try (JarFile file = new JarFile(jar.toFile())) {
        for (String entry : classes(jar)) {
          byte[] bytes = file.getInputStream(file.getEntry(entry)).readAllBytes();
          String code = new String(bytes, StandardCharsets.ISO_8859_1);
          if (code.contains("$deserializeLambda$")) {
            assertThat(
                    code.contains("Lorg/apache/iceberg/")
                        || code.contains("Lsoftware/amazon/awssdk/"))
                .as("%s in %s", entry, name)
                .isFalse();
          }
        }
      }
    }
  }

  private static Set<String> classes(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return file.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .collect(Collectors.toSet());
    }
  }
}
