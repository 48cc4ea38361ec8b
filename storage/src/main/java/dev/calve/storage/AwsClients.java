package dev.calve.storage;

import dev.calve.core.CalveException;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Gives every AWS client the same region, credentials and manner of failing. */
public final class AwsClients {
  private static final Set<String> BAD_CREDENTIALS =
      Set.of(
          "ExpiredToken",
          "ExpiredTokenException",
          "InvalidAccessKeyId",
          "InvalidClientTokenId",
          "InvalidSignatureException",
          "InvalidToken",
          "SignatureDoesNotMatch",
          "TokenRefreshRequired",
          "UnrecognizedClientException");
  private static final Set<String> WRONG_REGION =
      Set.of(
          "AuthorizationHeaderMalformed",
          "PermanentRedirect",
          "IllegalLocationConstraintException");

  private final StorageSettings settings;
  private final AwsSettings aws;

  public AwsClients(StorageSettings settings) {
    this.settings = settings;
    this.aws = new AwsSettings(settings);
  }

  /** The region of the settings, or else of the SDK's chain. */
  public Optional<Region> region() {
    try {
      return Optional.of(
          aws.region()
              .map(Region::of)
              .orElseGet(() -> new DefaultAwsRegionProviderChain().getRegion()));
    } catch (SdkClientException none) {
      return Optional.empty();
    }
  }

  /** Sets up the client of a service such as {@code glue}. */
  public <B extends AwsClientBuilder<B, ?> & AwsSyncClientBuilder<B, ?>> B configure(
      B builder, String service, Region region) {
    return connect(builder, service, region).credentialsProvider(credentials(service, region));
  }

  private <B extends AwsClientBuilder<B, ?> & AwsSyncClientBuilder<B, ?>> B connect(
      B builder, String service, Region region) {
    Optional<URI> endpoint = aws.endpoint(service);
    if (endpoint.isPresent()) {
      builder.endpointOverride(endpoint.get());
    }
    return builder.httpClientBuilder(transport()).region(region);
  }

  static UrlConnectionHttpClient.Builder transport() {
    return UrlConnectionHttpClient.builder()
        .connectionTimeout(Duration.ofSeconds(5))
        .socketTimeout(Duration.ofSeconds(60));
  }

  AwsCredentialsProvider credentials(String service, Region region) {
    Optional<AwsCredentialsProvider> keys = Optional.empty();
    Optional<String> role = settings.conf("client.assume-role.arn");
    if (service.equals("s3")) {
      keys =
          keys(settings::conf, "s3.access-key-id", "s3.secret-access-key", "s3.session-token")
              .or(
                  () ->
                      keys(
                          settings::hadoop,
                          "fs.s3a.access.key",
                          "fs.s3a.secret.key",
                          "fs.s3a.session.token"));
      role = role.or(() -> settings.hadoop("fs.s3a.assumed.role.arn"));
    }
    AwsCredentialsProvider own =
        keys.or(
                () ->
                    keys(
                        settings::variable,
                        "AWS_ACCESS_KEY_ID",
                        "AWS_SECRET_ACCESS_KEY",
                        "AWS_SESSION_TOKEN"))
            .orElseGet(() -> DefaultCredentialsProvider.builder().build());
    if (role.isEmpty()) {
      return own;
    }
    String arn = role.get();
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(connect(StsClient.builder(), "sts", region).credentialsProvider(own).build())
        .refreshRequest(
            request ->
                request
                    .roleArn(arn)
                    .roleSessionName(
                        settings.conf("client.assume-role.session-name").orElse("calve"))
                    .externalId(settings.conf("client.assume-role.external-id").orElse(null)))
        .build();
  }

  private static Optional<AwsCredentialsProvider> keys(
      Function<String, Optional<String>> source, String idKey, String secretKey, String tokenKey) {
    Optional<String> id = source.apply(idKey);
    Optional<String> secret = source.apply(secretKey);
    if (id.isEmpty() || secret.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> token = source.apply(tokenKey);
    return Optional.of(
        StaticCredentialsProvider.create(
            token.isPresent()
                ? AwsSessionCredentials.create(id.get(), secret.get(), token.get())
                : AwsBasicCredentials.create(id.get(), secret.get())));
  }

  /**
   * One message for a failed call.
   *
   * @param action what was tried and on what, to follow "Cannot"
   */
  public static CalveException failure(String action, SdkException failure) {
    if (!(failure instanceof AwsServiceException refusal) || refusal.awsErrorDetails() == null) {
      String reason = CalveException.describe(failure);
      if (String.valueOf(failure.getMessage()).contains("Unable to load credentials")) {
        return CalveException.failed(
            ("Cannot %s: no AWS credentials were found. Set AWS_ACCESS_KEY_ID and"
                    + " AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or run with a role.")
                .formatted(action));
      }
      return CalveException.unavailable(
          "Cannot %s: no answer (%s). Check the region, the endpoint and the network."
              .formatted(action, reason),
          failure);
    }
    String code =
        Objects.toString(refusal.awsErrorDetails().errorCode(), "HTTP " + refusal.statusCode());
    if (BAD_CREDENTIALS.contains(code)) {
      // AWS's own text can quote the signed request, session token included, so it is left out.
      return CalveException.failed(
          "Cannot %s: the AWS credentials are wrong or have expired (%s). Renew them."
              .formatted(action, code));
    }
    String said =
        Objects.toString(refusal.awsErrorDetails().errorMessage(), code)
            .strip()
            .replaceAll("\\s+", " ")
            .replaceFirst("\\.$", "");
    String message = "Cannot %s: %s (%s).".formatted(action, said, code);
    if (refusal.isThrottlingException() || refusal.statusCode() >= 500) {
      return CalveException.unavailable(message, failure);
    }
    if (WRONG_REGION.contains(code)) {
      message += " Set AWS_REGION to the region that it is in.";
    } else if (denied(refusal)) {
      message += " deploy/aws lists the permissions that calve needs.";
      if (refusal instanceof S3Exception) {
        message += " A Requester Pays bucket needs %s=true.".formatted(AwsSettings.REQUESTER_PAYS);
      }
    }
    return CalveException.failed(message, failure);
  }

  /** Whether valid credentials lack the permission. */
  public static boolean denied(AwsServiceException refusal) {
    return refusal.awsErrorDetails() != null
        && String.valueOf(refusal.awsErrorDetails().errorCode()).startsWith("AccessDenied");
  }
}
