package dev.calve.e2e.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.sandbox.process.Folders;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/** Stands in for the kubelet, which mounts a pod's volumes. */
final class Volumes {
  private Volumes() {}

  /** Makes each mount's folder under a root, and gives it with its volume to {@code fill}. */
  static void mount(JsonNode pod, Path root, BiConsumer<JsonNode, Path> fill) {
    for (JsonNode mount : pod.at("/containers/0/volumeMounts")) {
      fill.accept(
          pod.path("volumes")
              .valueStream()
              .filter(each -> each.path("name").equals(mount.path("name")))
              .findFirst()
              .orElseThrow(),
          Folders.create(Path.of(root + mount.path("mountPath").asText())));
    }
  }
}
