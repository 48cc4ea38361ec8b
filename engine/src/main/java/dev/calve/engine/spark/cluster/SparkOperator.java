package dev.calve.engine.spark.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Mailbox;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.Storage;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable.Validation;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.io.File;
import java.net.HttpURLConnection;
import java.util.Objects;
import java.util.Set;

/** Submits a {@code SparkApplication} to the Kubeflow Spark Operator. */
final class SparkOperator implements Cluster {
  private static final ResourceDefinitionContext RESOURCE =
      new ResourceDefinitionContext.Builder()
          .withGroup("sparkoperator.k8s.io")
          .withVersion("v1beta2")
          .withKind(SparkApplication.KIND)
          .withPlural("sparkapplications")
          .withNamespaced(true)
          .build();
  private static final Set<String> ENDED = Set.of("COMPLETED", "FAILED");

  private final SparkApplication definition;
  private final KubernetesClient client;
  private final String namespace;

  SparkOperator(RunnerSettings settings, Storage storage) {
    settings.refuseSecrets(
        "Give calve and the pods their credentials as variables from a Secret, or through a role.");
    definition = new SparkApplication(settings, storage);
    client =
        new KubernetesClientBuilder()
            .withConfig(config(settings.engine().environment().getOrDefault("KUBECONFIG", "")))
            .build();
    namespace =
        definition.namespace().orElse(Objects.requireNonNullElse(client.getNamespace(), "default"));
  }

  private static Config config(String kubeconfig) {
    boolean oneFile = !kubeconfig.isEmpty() && !kubeconfig.contains(File.pathSeparator);
    if (oneFile && !new File(kubeconfig).canRead()) {
      throw CalveException.usage(
          "KUBECONFIG names %s, which cannot be read.".formatted(kubeconfig));
    }
    Config config =
        oneFile ? Config.fromKubeconfig(new File(kubeconfig)) : Config.autoConfigure(null);
    config.setRequestRetryBackoffLimit(3);
    return config;
  }

  private NonNamespaceOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      applications() {
    return client.genericKubernetesResources(RESOURCE).inNamespace(namespace);
  }

  @Override
  public Submission submit(Mailbox mailbox, Workload workload) {
    Application application = new Application(Cluster.name(mailbox));
    if (application.ended()) {
      if (application.exists) {
        application.delete();
      }
      create(definition.render(mailbox, workload));
    }
    return application;
  }

  private void create(JsonNode resource) {
    try {
      applications()
          .resource(
              client
                  .getKubernetesSerialization()
                  .convertValue(resource, GenericKubernetesResource.class))
          .fieldValidation(Validation.STRICT)
          .create();
    } catch (KubernetesClientException e) {
      // A conflict means that this request was repeated after a lost reply.
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        throw failure("create", e);
      }
    }
  }

  private CalveException failure(String verb, KubernetesClientException e) {
    String said =
        e.getStatus() == null || e.getStatus().getMessage() == null
            ? CalveException.describe(e)
            : e.getStatus().getMessage();
    String message =
        "Cannot %s a SparkApplication in the namespace %s of %s: %s."
            .formatted(verb, namespace, client.getMasterUrl(), said);
    if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
      return CalveException.failed(
          message + " Check the namespace, and that the Kubeflow Spark Operator is installed.", e);
    }
    boolean refused = e.getCode() / 100 == 4 && e.getCode() != 429;
    return refused ? CalveException.failed(message, e) : CalveException.unavailable(message, e);
  }

  @Override
  public void close() {
    client.close();
  }

  private final class Application implements Submission {
    private final String name;
    private boolean exists;
    private JsonNode status = Json.mapper().missingNode();

    Application(String name) {
      this.name = name;
    }

    @Override
    public boolean ended() {
      try {
        GenericKubernetesResource resource = applications().withName(name).get();
        exists = resource != null;
        status =
            exists
                ? Json.mapper()
                    .<JsonNode>valueToTree(requireNonNull(resource).getAdditionalProperties())
                    .path("status")
                : status;
      } catch (KubernetesClientException e) {
        throw failure("read", e);
      }
      return !exists || ENDED.contains(state());
    }

    private String state() {
      return status.at("/applicationState/state").asText();
    }

    @Override
    public String report() {
      String subject = "The SparkApplication %s/%s ".formatted(namespace, name);
      if (!exists) {
        return subject + "was deleted.";
      }
      if (state().isEmpty()) {
        return subject
            + "was never taken up. Check that the Spark Operator runs, and watches this namespace.";
      }
      String error = status.at("/applicationState/errorMessage").asText();
      String pod = status.at("/driverInfo/podName").asText();
      return subject
          + "is "
          + state()
          + (error.isBlank() ? "" : ": " + DriverLog.error(error))
          + "."
          + (pod.isEmpty() ? "" : driverLog(pod));
    }

    private String driverLog(String pod) {
      String command = " Its log: kubectl logs -n %s %s".formatted(namespace, pod);
      try {
        String log =
            client
                .pods()
                .inNamespace(namespace)
                .withName(pod)
                .withReadyWaitTimeout(0)
                .tailingLines(1_000)
                .getLog();
        return log == null || log.isBlank()
            ? command
            : " The driver said: " + DriverLog.error(log) + "." + command;
      } catch (KubernetesClientException unreadable) {
        return command;
      }
    }

    @Override
    public void cancel() {
      // A failed application stays for its time to live, since its pod holds the log.
      if (!state().equals("FAILED")) {
        delete();
      }
    }

    void delete() {
      try {
        applications().withName(name).delete();
      } catch (KubernetesClientException e) {
        throw failure("delete", e);
      }
    }
  }
}
