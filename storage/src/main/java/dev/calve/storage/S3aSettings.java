package dev.calve.storage;

import java.util.Map;
import java.util.TreeMap;

/** Adds what S3A needs to the user's Hadoop settings, which always win. */
final class S3aSettings {
  private static final String PACKAGE = "org.apache.hadoop.fs.s3a.";
  private static final String DEFAULT_CHAIN =
      "com.amazonaws.auth.DefaultAWSCredentialsProviderChain";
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
    if (aws.pathStyle()) {
      hadoop.put("fs.s3a.path.style.access", "true");
    }
    FROM_ICEBERG.forEach((from, to) -> settings.conf(from).ifPresent(v -> hadoop.put(to, v)));
    String providers = "fs.s3a.aws.credentials.provider";
    if (settings.conf("client.assume-role.arn").isPresent()) {
      hadoop.put(providers, PACKAGE + "auth.AssumedRoleCredentialProvider");
      aws.endpoint("sts")
          .ifPresent(sts -> hadoop.put("fs.s3a.assumed.role.sts.endpoint", "" + sts));
      aws.endpoint("sts")
          .flatMap(sts -> aws.region())
          .ifPresent(region -> hadoop.put("fs.s3a.assumed.role.sts.endpoint.region", region));
      providers = "fs.s3a.assumed.role.credentials.provider";
    }
    // S3A's own default knows neither profiles nor web identity tokens.
    if (onClassPath(DEFAULT_CHAIN)) {
      hadoop.put(
          providers,
          String.join(
              ",",
              PACKAGE + "TemporaryAWSCredentialsProvider",
              PACKAGE + "SimpleAWSCredentialsProvider",
              DEFAULT_CHAIN));
    }
    // Otherwise a reader of a missing bucket or with a dead endpoint retries for many minutes.
    hadoop.put("fs.s3a.attempts.maximum", "5");
    hadoop.put("fs.s3a.retry.limit", "3");
    hadoop.putAll(settings.hadoop());
    return hadoop;
  }

  private static boolean onClassPath(String className) {
    return S3aSettings.class.getResource("/" + className.replace('.', '/') + ".class") != null;
  }
}
