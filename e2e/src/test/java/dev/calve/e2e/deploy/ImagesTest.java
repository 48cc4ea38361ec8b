package dev.calve.e2e.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.calve.core.Json;
import dev.calve.core.job.DoctorJob;
import dev.calve.core.job.Envelope;
import dev.calve.core.job.Mailbox;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.S3a;
import dev.calve.sandbox.aws.Minio;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.product.Service;
import dev.calve.sandbox.spark.StockSpark;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * The images' own layers on a Debian base, under chroot and as their users. {@code
 * scripts/test-images} prepares both.
 */
@Tag("external")
@Tag("slow")
@EnabledIfSystemProperty(
    named = "calve.base",
    matches = ".+",
    disabledReason = "needs root: run scripts/test-images")
class ImagesTest {
  private static final Path BASE = Path.of(System.getProperty("calve.base", ""));

  /** An image's root folder and configuration. */
  private record Image(Path root, JsonNode config) {
    static Image unpack(String name) throws IOException {
      Path archive = Lake.folder(name);
      Path root = archive.resolve("root");
      Programs.run(
              "tar",
              "-xf",
              Checkout.root().resolve("dist/target/" + name + ".tar").toString(),
              "-C",
              archive.toString())
          .expect(0);
      Programs.run("cp", "-a", BASE.toString(), root.toString()).expect(0);
      // As a container's runtime does.
      Folders.write(
          root.resolve("etc/hosts"),
          "127.0.0.1 localhost " + InetAddress.getLocalHost().getHostName() + "\n");
      JsonNode manifest = Json.mapper().readTree(archive.resolve("manifest.json").toFile()).get(0);
      manifest
          .path("Layers")
          .forEach(
              layer ->
                  Programs.run(
                          "tar",
                          "-xf",
                          archive.resolve(layer.asText()).toString(),
                          "-C",
                          root.toString())
                      .expect(0));
      return new Image(
          root,
          Json.mapper()
              .readTree(archive.resolve(manifest.path("Config").asText()).toFile())
              .path("config"));
    }

    /**
     * Only {@code /tmp} and these volumes can be written, and the environment is just the given
     * one.
     */
    ProcessBuilder program(
        List<String> volumes, Map<String, String> variables, List<String> command) {
      List<String> all =
          new ArrayList<>(
              List.of(
                  "unshare",
                  "--mount",
                  "sh",
                  "-ec",
                  """
          mount --bind "$0" "$0"
          mount -t proc proc "$0/proc"
          mount --rbind /dev "$0/dev"
          for volume in /tmp $1; do mkdir -p "$0$volume"; mount -t tmpfs -o mode=1777 tmpfs "$0$volume"; done
          mount -o remount,bind,ro "$0"
          shift
          exec "$@"
          """,
                  root.toString(),
                  String.join(" ", volumes),
                  "chroot",
                  "--userspec=" + config.path("User").asText(),
                  root.toString(),
                  "env",
                  "-i",
                  "-C",
                  config.path("WorkingDir").asText("/tmp"),
                  "PATH=/usr/bin:/bin",
                  "AWS_EC2_METADATA_DISABLED=true"));
      variables.forEach((name, value) -> all.add(name + "=" + value));
      all.addAll(command);
      return new ProcessBuilder(all);
    }
  }

  @Test
  void theServiceConvertsWithTheChartsSettingsAndTheJobImageReadsS3() throws IOException {
    try (Minio minio = new Minio(Lake.folder("minio"), "lake");
        Metastore metastore =
            S3a.connect(Metastore.in(Lake.folder("image-metastore")), minio.endpoint()).start();
        StockSpark spark =
            S3a.connect(StockSpark.in(Lake.folder("image-spark"), metastore), minio.endpoint())
                .start()) {
      spark.sql(
          "CREATE DATABASE shop LOCATION 's3a://lake/shop'",
          "CREATE TABLE shop.t STORED AS TEXTFILE AS SELECT 7 AS id");

      serveAndConvert(metastore, minio);
      assertThat(spark.sql("SELECT * FROM ice.shop.t").lines()).containsExactly("7");
      assertThat(runJob(minio).fileSystem()).isEqualTo("S3AFileSystem");
    }
  }

  private static void serveAndConvert(Metastore metastore, Minio minio) throws IOException {
    Image image = Image.unpack("calve-image");
    String rendered =
        Programs.run(
                "helm",
                "template",
                "calve",
                Checkout.root().resolve("helm/calve").toString(),
                "--set",
                "catalog.uri=" + metastore.uri(),
                "--set-json",
                "policy={\"rules\": [{\"tables\": \"shop.*\", \"convert\": \"in-place\", \"allowRewrite\": true, \"quietFor\": \"0s\"}]}")
            .expect(0)
            .out();
    Map<String, JsonNode> resources = new HashMap<>();
    new YAMLMapper()
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(rendered)
        .forEachRemaining(
            one ->
                resources.put(
                    one.path("kind").asText() + "/" + one.at("/metadata/name").asText(), one));
    JsonNode pod = resources.get("Deployment/calve").at("/spec/template/spec");
    JsonNode container = pod.at("/containers/0");
    Volumes.mount(
        pod,
        image.root(),
        (volume, folder) -> {
          if (volume.has("configMap")) {
            resources
                .get("ConfigMap/" + volume.at("/configMap/name").asText())
                .path("data")
                .forEachEntry((file, text) -> Folders.write(folder.resolve(file), text.asText()));
          }
        });
    Folders.write(
        image.root().resolve("etc/calve/auth/tokens"), "test:viewer:a-viewer-token-for-tests");
    int port = Ports.free();
    Map<String, String> variables = new HashMap<>(minio.environment());
    variables.putAll(Map.of("CALVE_HOST", "127.0.0.1", "CALVE_PORT", String.valueOf(port)));
    container
        .path("env")
        .forEach(
            variable ->
                variables.put(variable.path("name").asText(), variable.path("value").asText()));
    List<String> command =
        Stream.concat(
                image.config().path("Entrypoint").valueStream(),
                container.path("args").valueStream())
            .map(JsonNode::asText)
            .toList();

    try (Service service =
        Service.start(
            image.program(List.of("/var/lib/calve"), variables, command),
            port,
            image.root().resolveSibling("log"))) {
      Supplier<JsonNode> status =
          () ->
              Json.read(
                  Service.send(
                          service
                              .request("/api/v1/tables/shop.t")
                              .header("Authorization", "Bearer a-viewer-token-for-tests"))
                      .body(),
                  JsonNode.class);
      service
          .child()
          .await(
              "it converted the table",
              () -> status.get().path("phase").asText().matches("converted|blocked|failed"));
      assertThat(status.get().path("phase").asText()).as("%s", status.get()).isEqualTo("converted");
    }
  }

  /**
   * Spark's distribution stands in for its image, whose entry point runs this spark-submit for a
   * driver.
   */
  private static DoctorJob.Result runJob(Minio minio) throws IOException {
    Image image = Image.unpack("calve-job-image");
    Programs.run(
            "cp",
            "-rL",
            "--no-preserve=ownership",
            Programs.sparkHome() + "/bin",
            Programs.sparkHome() + "/jars",
            image.root() + "/opt/spark")
        .expect(0);
    Files.writeString(
        image.root().resolve("etc/passwd"),
        "spark:x:185:185::/tmp:/bin/sh\n",
        StandardOpenOption.APPEND);
    Storage storage = Storages.open(Map.of(), minio.environment());
    Mailbox mailbox = new Mailbox("s3://lake/mailbox");
    storage.write(mailbox.coordinator(), new byte[1]);
    storage.write(
        mailbox.request("doctor"),
        Json.bytes(Envelope.of(new DoctorJob("s3://lake/shop/t", "s3://lake/probe"))));
    Map<String, String> variables = new HashMap<>(minio.environment());
    variables.putAll(Map.of("SPARK_HOME", "/opt/spark", "SPARK_LOCAL_IP", "127.0.0.1"));

    try (Child driver =
        Child.start(
            "The driver",
            image.program(
                List.of(),
                variables,
                List.of(
                    "/opt/spark/bin/spark-submit",
                    "--master",
                    "local[1]",
                    "--conf",
                    "spark.ui.enabled=false",
                    "--class",
                    Mailbox.WORKER_CLASS,
                    "local:///opt/calve/calve-job.jar",
                    mailbox.folder())),
            image.root().resolveSibling("log"))) {
      driver.await("it answered", () -> storage.stat(mailbox.result("doctor")).isPresent());
    }
    Envelope answer =
        Json.read(storage.read(mailbox.result("doctor")).orElseThrow(), Envelope.class);
    assertThat(answer.error()).isNull();
    return answer.open(DoctorJob.Result.class);
  }
}
