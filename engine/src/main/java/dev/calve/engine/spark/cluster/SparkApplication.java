package dev.calve.engine.spark.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Mailbox;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.spark.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes the Spark Operator's resource: the operator's template, with what calve must decide. */
final class SparkApplication {
  static final String API_VERSION = "sparkoperator.k8s.io/v1beta2";
  static final String KIND = "SparkApplication";

  /** The operator's webhook refuses these among the Spark settings. */
  private static final Pattern FIELDS_OF_THEIR_OWN =
      Pattern.compile(
          "spark\\.(master|submit\\.deployMode|kubernetes\\.(namespace|authenticate\\..*|((driver|executor)\\.)?container\\.image))");

  private final RunnerSettings settings;
  private final ObjectNode template;

  SparkApplication(RunnerSettings settings) {
    this.settings = settings;
    template =
        settings
            .find(CalveSettings.K8S_TEMPLATE)
            .map(SparkApplication::read)
            .orElseGet(Json.mapper()::createObjectNode);
    if (!template.path("spec").hasNonNull("image")) {
      settings.require(CalveSettings.K8S_IMAGE, "calve's job image");
    }
    for (String key : settings.engine().conf().keySet()) {
      if (FIELDS_OF_THEIR_OWN.matcher(key).matches()) {
        throw CalveException.usage(
            "The Spark Operator refuses the setting %s. Use calve.runner.kubernetes.* or the template."
                .formatted(key));
      }
    }
  }

  private static ObjectNode read(String file) {
    JsonNode template;
    try {
      template = new YAMLMapper().readTree(Files.readString(Path.of(file)).replace("\uFEFF", ""));
    } catch (IOException e) {
      throw CalveException.usage(
          "The template %s cannot be read as YAML: %s"
              .formatted(file, e.toString().replaceAll("\\s+", " ")));
    }
    boolean shaped =
        template.path("spec").isObject()
            && Stream.of(
                    "/metadata",
                    "/metadata/labels",
                    "/spec/driver",
                    "/spec/executor",
                    "/spec/sparkConf")
                .map(template::at)
                .allMatch(part -> part.isObject() || part.isMissingNode() || part.isNull());
    if (!shaped || !template.path("apiVersion").asText(API_VERSION).equals(API_VERSION)) {
      throw CalveException.usage(
          "The template %s is not a %s of %s with a spec.".formatted(file, KIND, API_VERSION));
    }
    return (ObjectNode) template;
  }

  Optional<String> namespace() {
    return settings
        .find(CalveSettings.K8S_NAMESPACE)
        .or(() -> Optional.ofNullable(template.at("/metadata/namespace").textValue()));
  }

  ObjectNode render(Mailbox mailbox, Workload workload) {
    ObjectNode resource = template.deepCopy().put("apiVersion", API_VERSION).put("kind", KIND);
    resource.remove("status");
    ObjectNode metadata =
        resource
            .withObjectProperty("metadata")
            .retain("labels", "annotations")
            .put("name", Cluster.name(mailbox));
    metadata.withObjectProperty("labels").put("app.kubernetes.io/managed-by", "calve");

    ObjectNode spec =
        resource
            .withObjectProperty("spec")
            .put("type", "Java")
            .put("mode", "cluster")
            .put("mainClass", Mailbox.WORKER_CLASS);
    spec.putArray("arguments").add(mailbox.folder());
    // calve decides on retries, and a rerun could meet a newer worker in its mailbox.
    spec.putObject("restartPolicy").put("type", "Never");
    spec.putIfAbsent("sparkVersion", spec.textNode("3.5.10"));
    spec.putIfAbsent("mainApplicationFile", spec.textNode("local:///opt/calve/calve-job.jar"));
    spec.putIfAbsent("timeToLiveSeconds", spec.numberNode(86_400));
    settings.find(CalveSettings.RUNNER_JAR).ifPresent(jar -> spec.put("mainApplicationFile", jar));
    settings.find(CalveSettings.K8S_IMAGE).ifPresent(image -> spec.put("image", image));

    ObjectNode driver = spec.withObjectProperty("driver");
    settings
        .find(CalveSettings.K8S_ACCOUNT)
        .ifPresent(account -> driver.put("serviceAccount", account));
    ObjectNode sparkConf = spec.withObjectProperty("sparkConf");
    settings.spark(workload).forEach(sparkConf::put);
    JsonNode instances = requireNonNull(sparkConf.remove("spark.executor.instances"));
    spec.withObjectProperty("executor").put("instances", instances.asInt());
    return resource;
  }
}
