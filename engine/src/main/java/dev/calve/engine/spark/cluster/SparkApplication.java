package dev.calve.engine.spark.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.SparkVersion;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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

  private static final Map<String, String> SIZES =
      Map.of(
          "cores",
          "spark.ROLE.cores",
          "memory",
          "spark.ROLE.memory",
          "memoryOverhead",
          "spark.ROLE.memoryOverhead",
          "coreRequest",
          "spark.kubernetes.ROLE.request.cores",
          "coreLimit",
          "spark.kubernetes.ROLE.limit.cores");

  private final RunnerSettings settings;
  private final ObjectNode template;
  private final StagedJars jars;
  private final SparkVersion version;

  SparkApplication(RunnerSettings settings, Storage storage) {
    this.jars = new StagedJars(settings, storage);
    this.settings = settings;
    template =
        settings
            .find(CalveSettings.K8S_TEMPLATE)
            .map(SparkApplication::read)
            .orElseGet(Json.mapper()::createObjectNode);
    version =
        settings.version(
            () ->
                Optional.of(template.at("/spec/sparkVersion"))
                    .filter(JsonNode::isValueNode)
                    .map(JsonNode::asText)
                    .map(SparkVersion::of));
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
    spec.putIfAbsent("sparkVersion", spec.textNode(version + ".0"));
    spec.putIfAbsent(
        "mainApplicationFile", spec.textNode("local:///opt/calve/" + version.jar("calve-job")));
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
    if (sparkConf.has("spark.jars")) {
      // The operator submits from its own pod, and Spark's pods know S3 only as s3a.
      sparkConf.put(
          "spark.jars",
          jars.locateAll(sparkConf.path("spark.jars").asText())
              .replaceAll("(^|,)s3n?://", "$1s3a://"));
    }
    Stream.of("driver", "executor")
        .forEach(role -> size(spec.withObjectProperty(role), role, sparkConf));
    return resource;
  }

  /**
   * The operator passes a pod's fields after the Spark settings, so a setting must become the
   * field.
   */
  private static void size(ObjectNode pod, String role, ObjectNode sparkConf) {
    SIZES.forEach(
        (field, setting) -> {
          JsonNode value = sparkConf.remove(setting.replace("ROLE", role));
          if (value == null) {
            return;
          }
          String text = value.asText().strip();
          if (field.equals("cores") && !text.matches("[1-9]\\d{0,3}")) {
            throw CalveException.usage(
                "spark.%s.cores: '%s' is not a number of cores.".formatted(role, text));
          }
          pod.set(
              field,
              field.equals("cores") ? pod.numberNode(Integer.parseInt(text)) : pod.textNode(text));
        });
  }
}
