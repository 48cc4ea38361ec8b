package dev.calve.e2e.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.product.Launcher;
import dev.calve.sandbox.product.Service;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart on a real API server. This test plays the kubelet and the Spark Operator. */
@Tag("external")
@Tag("slow")
class ChartTest {
  private static final String CHART = Checkout.root().resolve("helm/calve").toString();
  private static ApiServer kubernetes;

  @BeforeAll
  static void start() {
    kubernetes = new ApiServer();
  }

  @AfterAll
  static void stop() {
    kubernetes.close();
  }

  @ParameterizedTest
  @CsvSource({
    "replicaCount=2, PostgreSQL",
    "replicas=2, replicas",
    "runner.typ=local, typ",
    "smtp.host=mail, smtp.from",
    "catalog.uri=, catalog.uri",
    "runner.type=kubernetes, runner.folder"
  })
  void refusesWrongValuesWithTheReason(String value, String reason) {
    assertThat(
            kubernetes
                .helm("install", "wrong", CHART, "--set", "catalog.uri=glue", "--set", value)
                .expect(1)
                .err())
        .contains(reason);
  }

  @Test
  void installsUpgradesAndUninstalls() {
    kubernetes.helm("install", "plain", CHART, "--set", "catalog.uri=glue").expect(0);
    JsonNode token = kubernetes.get("secret/plain-calve-token").path("data");
    assertThat(owned("plain"))
        .contains("persistentvolumeclaim/plain-calve")
        .noneMatch(name -> name.startsWith("role"));
    // The namespace admits only restricted pods.
    JsonNode spec = kubernetes.get("deployment/plain-calve").at("/spec/template/spec");
    Path pod =
        Folders.write(
            Lake.folder("pod").resolve("pod.json"),
            Json.text(
                Map.of(
                    "apiVersion",
                    "v1",
                    "kind",
                    "Pod",
                    "metadata",
                    Map.of("name", "probe"),
                    "spec",
                    spec)));
    kubernetes.kubectl("create", "--dry-run=server", "-f", pod.toString()).expect(0);

    kubernetes
        .helm(
            "upgrade",
            "plain",
            CHART,
            "--set",
            "catalog.uri=glue,replicaCount=2,database.url=jdbc:postgresql://db/calve,database.existingSecret=db",
            "--set",
            "ingress.enabled=true,ingress.host=calve.example.com,ingress.tlsSecret=tls,networkPolicy.enabled=true,podDisruptionBudget.enabled=true,kafka.existingSecret=kafka",
            "--set",
            "target.url=https://catalog/api,target.existingSecret=target,lineage.topic=runs,smtp.host=mail,smtp.from=calve@example.com,smtp.existingSecret=smtp")
        .expect(0);

    assertThat(kubernetes.get("secret/plain-calve-token").path("data")).isEqualTo(token);
    assertThat(kubernetes.get("deployment/plain-calve").at("/spec/replicas").asInt()).isEqualTo(2);
    assertThat(owned("plain"))
        .filteredOn(name -> name.matches("(ingress|networkpolicy|poddisruptionbudget).*"))
        .hasSize(3);
    kubernetes.helm("uninstall", "plain").expect(0);
    assertThat(owned("plain")).noneMatch(name -> !name.startsWith("persistentvolumeclaim"));
  }

  @Test
  void renderedServiceConvertsThroughASparkApplication() throws IOException {
    Path crd =
        Checkout.root().resolveSibling("shared/crds/sparkoperator.k8s.io_sparkapplications.yaml");
    assumeTrue(Files.exists(crd), "needs the Spark Operator's CRD at " + crd);
    kubernetes.kubectl("create", "-f", crd.toString()).expect(0);
    Database database = Lake.database("chart");
    database.sql("CREATE TABLE ${db}.t STORED AS ORC AS SELECT 7 AS id");
    kubernetes
        .helm(
            "install",
            "calve",
            CHART,
            "--set",
            "catalog.uri=" + Lake.metastore().uri(),
            "--set",
            "runner.type=kubernetes,runner.folder=" + Lake.folder("runner"),
            "--set-json",
            database.expand(
                "policy={\"rules\": [{\"tables\": \"${db}.*\", \"convert\": \"in-place\", \"quietFor\": \"0s\"}]}"))
        .expect(0);
    assertThat(
            kubernetes
                .kubectl(
                    "auth", "can-i", "get", "secrets", "--as", "system:serviceaccount:data:calve")
                .out())
        .startsWith("no");
    String token = decode(kubernetes.get("secret/calve-token").at("/data/token"));

    try (Service service = startPod(kubernetes.get("deployment/calve").at("/spec/template/spec"))) {
      JsonNode failing = awaitApplication("");
      String name = failing.at("/metadata/name").asText();
      kubernetes
          .kubectl(
              "patch",
              "sparkapplication",
              name,
              "--subresource=status",
              "--type=merge",
              "-p",
              "{\"status\": {\"driverInfo\": {}, \"applicationState\": {\"state\": \"FAILED\", \"errorMessage\": \"evicted\"}}}")
          .expect(0);

      HttpRequest.Builder status = service.request("/api/v1/tables/" + database.table("t"));
      assertThat(Service.send(status).statusCode()).isEqualTo(401);
      status.header("Authorization", "Bearer " + token);
      try (Child driver = runJob(awaitApplication(name).path("spec"))) {
        driver.await(
            "the table was converted",
            () ->
                Json.read(Service.send(status).body(), JsonNode.class)
                    .path("phase")
                    .asText()
                    .matches("converted|blocked|failed"));
      }
    }

    assertThat(database.sql("SELECT * FROM ice.${db}.t").lines()).containsExactly("7");
    assertThat(kubernetes.get("sparkapplications").findValuesAsText("state"))
        .as("what is left, for its log")
        .containsExactly("FAILED");
    assertThat(kubernetes.get("sparkapplications").path("items")).hasSize(1);
  }

  private static List<String> owned(String release) {
    return kubernetes
        .kubectl(
            "get",
            "deployment,service,configmap,secret,serviceaccount,pvc,role,rolebinding,ingress,networkpolicy,pdb",
            "-l",
            "app.kubernetes.io/instance=" + release,
            "-o",
            "name")
        .expect(0)
        .out()
        .lines()
        .toList();
  }

  private static JsonNode awaitApplication(String otherThan) {
    return await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () ->
                kubernetes
                    .get("sparkapplications")
                    .path("items")
                    .valueStream()
                    .filter(item -> !item.at("/metadata/name").asText().equals(otherThan))
                    .findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  /**
   * Runs the container's arguments with its variables and volumes. Only its paths and its address
   * move.
   */
  private static Service startPod(JsonNode pod) throws IOException {
    Path root = Lake.folder("pod");
    UnaryOperator<String> moved =
        text ->
            text.replace("/etc/calve", root + "/etc/calve")
                .replace("/var/lib/calve", root + "/var/lib/calve");
    JsonNode container = pod.at("/containers/0");
    Volumes.mount(
        pod,
        root,
        (volume, folder) -> {
          if (volume.has("configMap")) {
            kubernetes
                .get("configmap/" + volume.at("/configMap/name").asText())
                .path("data")
                .forEachEntry(
                    (file, text) ->
                        Folders.write(folder.resolve(file), moved.apply(text.asText())));
          } else if (volume.has("secret")) {
            kubernetes
                .get("secret/" + volume.at("/secret/secretName").asText())
                .path("data")
                .forEachEntry((file, text) -> Folders.write(folder.resolve(file), decode(text)));
          }
        });
    int port = Ports.free();
    ProcessBuilder program =
        Launcher.calve(
            Installation.calve().script(),
            container.path("args").valueStream().map(JsonNode::asText).toList());
    container
        .path("env")
        .forEach(
            variable ->
                program
                    .environment()
                    .put(
                        variable.path("name").asText(),
                        moved.apply(variable.path("value").asText())));
    program
        .environment()
        .putAll(
            Map.of(
                "CALVE_HOST",
                "127.0.0.1",
                "CALVE_PORT",
                String.valueOf(port),
                "CALVE_ASSESS_ENABLED",
                "false",
                "KUBECONFIG",
                kubernetes.kubeconfigOf(pod.path("serviceAccountName").asText()).toString()));
    return Service.start(program.directory(root.toFile()), port, root.resolve("service.log"));
  }

  /** Submits a spec as the operator does, but to a local master. */
  private static Child runJob(JsonNode spec) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--master",
                "local[2]",
                "--conf",
                "spark.ui.enabled=false",
                "--class",
                spec.path("mainClass").asText(),
                "--driver-java-options",
                "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m"));
    spec.path("sparkConf")
        .forEachEntry(
            (key, value) -> arguments.addAll(List.of("--conf", key + "=" + value.asText())));
    arguments.add(
        spec.path("mainApplicationFile")
            .asText()
            .replace("local:///opt/calve", Installation.home().toString()));
    spec.path("arguments").forEach(argument -> arguments.add(argument.asText()));
    Path folder = Lake.folder("driver");
    ProcessBuilder program =
        Launcher.calve(Programs.sparkHome().resolve("bin/spark-submit"), arguments)
            .directory(folder.toFile());
    program
        .environment()
        .putAll(
            Map.of("SPARK_HOME", Programs.sparkHome().toString(), "SPARK_LOCAL_IP", "127.0.0.1"));
    return Child.start("The driver", program, folder.resolve("driver.log"));
  }

  private static String decode(JsonNode base64) {
    return new String(Base64.getDecoder().decode(base64.asText()), StandardCharsets.UTF_8);
  }
}
