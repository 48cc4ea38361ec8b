package dev.calve.sandbox.aws;

import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Container;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** MinIO as S3. */
public final class Minio implements AutoCloseable {
  public static final String ACCESS_KEY = "dummy-access-key";
  public static final String SECRET_KEY = "dummy-secret-key";
  public static final String REGION = "eu-west-1";

  private static final String IMAGE = "minio/minio:RELEASE.2025-01-20T14-49-07Z";
  private static final Map<String, String> SETTINGS =
      Map.of(
          "MINIO_UPDATE",
          "off",
          "MINIO_SCANNER_SPEED",
          "slowest",
          "MINIO_BROWSER",
          "off",
          "MINIO_CALLHOME_ENABLE",
          "off",
          "MINIO_SITE_REGION",
          REGION,
          "MINIO_ROOT_USER",
          ACCESS_KEY,
          "MINIO_ROOT_PASSWORD",
          SECRET_KEY);

  private final int port = Ports.free();
  private final Runnable stop;

  /** Starts it with empty buckets, and waits until it answers. */
  public Minio(Path folder, String... buckets) {
    if (Container.wanted()) {
      String folders =
          Stream.of(buckets).map(bucket -> " /data/" + bucket).collect(Collectors.joining());
      Container container =
          new Container(
              IMAGE,
              port,
              9000,
              SETTINGS,
              List.of("sh", "-c", "mkdir -p /data" + folders + " && exec minio server /data"));
      stop = container::close;
      container.await("being ready", this::ready);
      return;
    }
    Path data = Folders.create(folder.resolve("data"));
    for (String bucket : buckets) {
      Folders.create(data.resolve(bucket));
    }
    ProcessBuilder program =
        new ProcessBuilder(
            "minio",
            "server",
            "--quiet",
            "--address",
            "127.0.0.1:" + port,
            "--certs-dir",
            folder.resolve("certs").toString(),
            data.toString());
    program.environment().putAll(SETTINGS);
    Child child = Child.start("MinIO", program, folder.resolve("minio.log"));
    stop = child::close;
    child.await("being ready", this::ready);
  }

  private boolean ready() {
    try {
      URLConnection health =
          URI.create(endpoint() + "/minio/health/cluster").toURL().openConnection();
      health.setReadTimeout(10_000);
      health.getInputStream().close();
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  /** The standard variables, leading every AWS service here. */
  public Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL", endpoint(),
        "AWS_REGION", REGION,
        "AWS_ACCESS_KEY_ID", ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY", SECRET_KEY,
        "AWS_EC2_METADATA_DISABLED", "true");
  }

  @Override
  public void close() {
    stop.run();
  }
}
