package dev.calve.storage;

import java.util.Map;
import java.util.TreeMap;

/** Adds what S3A needs to the user's Hadoop settings, which always win. */
final class S3aSettings {
  /** The prefix of the settings that {@link S3aCredentials} needs. */
  static final String CREDENTIALS_PREFIX = "calve.aws.";

  private static final String PACKAGE = "org.apache.hadoop.fs.s3a.";
  private static final String PROVIDER = "fs.s3a.aws.credentials.provider";
  private static final Map<String, String> FROM_ICEBERG =
      Map.of(
          "s3.access-key-id", "fs.s3a.access.key",
          "s3.secret-access-key", "fs.s3a.secret.key",
          "s3.session-token", "fs.s3a.session.token",
          "client.assume-role.arn", "fs.s3a.assumed.role.arn");

  private S3aSettings() {}

  static Map<String, String> complete(StorageSettings settings) {
    AwsSettings aws = new AwsSettings(settings);
    Map<String, String> hadoop = new TreeMap<>();
    // EMR serves s3:// with a file system of its own.
    if (!onClassPath("com.amazon.ws.emr.hadoop.fs.EmrFileSystem")) {
      hadoop.put("fs.s3.impl", PACKAGE + "S3AFileSystem");
      hadoop.put("fs.s3n.impl", PACKAGE + "S3AFileSystem");
    }
    aws.s3Endpoint().ifPresent(endpoint -> hadoop.put("fs.s3a.endpoint", endpoint.toString()));
    // Without an endpoint S3A finds each bucket's region, which may not be the catalog's.
    aws.s3Endpoint()
        .flatMap(endpoint -> aws.region())
        .ifPresent(region -> hadoop.put("fs.s3a.endpoint.region", region));
    if (aws.requesterPays()) {
      hadoop.put("fs.s3.useRequesterPaysHeader", "true");
    }
    if (aws.pathStyle()) {
      hadoop.put("fs.s3a.path.style.access", "true");
    }
    FROM_ICEBERG.forEach((from, to) -> settings.conf(from).ifPresent(v -> hadoop.put(to, v)));
    if (canShareCredentials()) {
      hadoop.put(PROVIDER, S3aSettings.class.getPackageName() + ".S3aCredentials");
      settings
          .conf()
          .forEach(
              (key, value) -> {
                if (key.startsWith("client.") || key.equals("sts.endpoint")) {
                  hadoop.put(CREDENTIALS_PREFIX + key, value);
                }
              });
      if (aws.requesterPays()) {
        hadoop.put(
            "fs.s3a.s3.client.factory.impl",
            S3aSettings.class.getPackageName() + ".PayingS3aClients");
      }
    } else {
      boolean assumes = settings.conf("client.assume-role.arn").isPresent();
      if (assumes) {
        hadoop.put(PROVIDER, PACKAGE + "auth.AssumedRoleCredentialProvider");
      }
      if (settings.variable("AWS_WEB_IDENTITY_TOKEN_FILE").isPresent()) {
        hadoop.put(
            assumes ? "fs.s3a.assumed.role.credentials.provider" : PROVIDER, keysOrWebIdentity());
      }
    }
    // Otherwise a reader of a missing bucket or with a dead endpoint retries for many minutes.
    hadoop.put("fs.s3a.attempts.maximum", "5");
    hadoop.put("fs.s3a.retry.limit", "3");
    hadoop.putAll(settings.hadoop());
    return hadoop;
  }

  /** S3A's own chain passes over a pod's identity, and ends at the node's role. */
  private static String keysOrWebIdentity() {
    // Hadoop 3.4 is on the second SDK. The name is in parts, since the job jar relocates it
    // otherwise.
    String webIdentity =
        onClassPath(PACKAGE + "adapter.AwsV1BindingSupport")
            ? String.join(
                ".",
                "software",
                "amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider")
            : "com.amazonaws.auth.WebIdentityTokenCredentialsProvider";
    return String.join(
        ",",
        PACKAGE + "TemporaryAWSCredentialsProvider",
        PACKAGE + "SimpleAWSCredentialsProvider",
        webIdentity);
  }

  /** On a cluster, S3A cannot see the job's classes, and the cluster's own set-up applies. */
  private static boolean canShareCredentials() {
    return onClassPath("com.amazonaws.auth.AWSCredentialsProvider")
        && ClassLoader.getSystemClassLoader().equals(S3aSettings.class.getClassLoader());
  }

  private static boolean onClassPath(String className) {
    return S3aSettings.class.getResource("/" + className.replace('.', '/') + ".class") != null;
  }
}
