package dev.calve.e2e.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** A real Kubernetes API server with RBAC, on loopback. No controller or kubelet runs. */
final class ApiServer implements AutoCloseable {
  static final String NAMESPACE = "data";

  private final Path folder = Lake.folder("kubernetes");
  private final int port = Ports.free();
  private final Child etcd;
  private final Child server;
  private final Path admin;

  ApiServer() {
    String client = "http://127.0.0.1:" + Ports.free();
    String peer = "http://127.0.0.1:" + Ports.free();
    etcd =
        start(
            "etcd",
            "--data-dir=etcd",
            "--listen-client-urls=" + client,
            "--advertise-client-urls=" + client,
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer,
            "--initial-cluster=default=" + peer);
    String token = UUID.randomUUID().toString();
    Folders.write(folder.resolve("tokens.csv"), token + ",admin,1,system:masters\n");
    Programs.run("openssl", "genrsa", "-out", folder.resolve("sa.key").toString(), "2048")
        .expect(0);
    server =
        start(
            "kube-apiserver",
            "--etcd-servers=" + client,
            "--bind-address=127.0.0.1",
            "--secure-port=" + port,
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--cert-dir=certs",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-key-file=sa.key",
            "--service-account-signing-key-file=sa.key",
            "--service-account-issuer=https://127.0.0.1:" + port,
            "--service-cluster-ip-range=10.0.0.0/24");
    admin = kubeconfig("admin", token);
    server.awaitPort(port);
    server.await("it was ready", () -> kubectl("get", "--raw", "/readyz").status() == 0);
    kubectl("create", "namespace", NAMESPACE).expect(0);
    kubectl("label", "namespace", NAMESPACE, "pod-security.kubernetes.io/enforce=restricted")
        .expect(0);
  }

  private Child start(String... command) {
    return Child.start(
        command[0],
        new ProcessBuilder(command).directory(folder.toFile()),
        folder.resolve(command[0] + ".log"));
  }

  /** What a pod of a service account would have. */
  Path kubeconfigOf(String account) {
    return kubeconfig(account, kubectl("create", "token", account).expect(0).out().strip());
  }

  private Path kubeconfig(String user, String token) {
    return Folders.write(
        folder.resolve(user + ".kubeconfig"),
        """
        apiVersion: v1
        kind: Config
        clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
        users: [{name: test, user: {token: "%s"}}]
        contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
        current-context: test
        """
            .formatted(port, folder.resolve("certs/apiserver.crt"), token, NAMESPACE));
  }

  Calve.Result kubectl(String... arguments) {
    return program("kubectl").run(arguments);
  }

  Calve.Result helm(String... arguments) {
    return program("helm").run(arguments);
  }

  JsonNode get(String resource) {
    return Json.read(kubectl("get", resource, "-o", "json").expect(0).out(), JsonNode.class);
  }

  private Calve program(String name) {
    return new Calve(
        Path.of(name), Map.of("KUBECONFIG", admin.toString(), "HOME", folder.toString()));
  }

  @Override
  public void close() {
    server.close();
    etcd.close();
  }
}
