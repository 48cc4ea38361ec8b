package dev.calve.storage;

import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Sets up the client for S3, or for a store that imitates it. */
final class S3Clients {
  private S3Clients() {}

  static S3Client open(StorageSettings settings, ExecutionInterceptor interceptor) {
    // The JDK keeps five connections to a host, and would open a new one for most requests.
    System.getProperties().putIfAbsent("http.maxConnections", "256");
    AwsSettings aws = new AwsSettings(settings);
    AwsClients clients = new AwsClients(settings);
    boolean amazon = aws.s3Endpoint().isEmpty();
    Region region =
        (amazon ? clients.region() : aws.region().map(Region::of)).orElse(Region.US_EAST_1);
    return clients
        .configure(S3Client.builder(), "s3", region)
        .forcePathStyle(aws.pathStyle())
        .crossRegionAccessEnabled(amazon)
        // Many other stores refuse the trailing checksums that the SDK sends by default.
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .overrideConfiguration(
            c ->
                c.addExecutionInterceptor(interceptor)
                    .retryStrategy(
                        AwsRetryStrategy.standardRetryStrategy().toBuilder()
                            .maxAttempts(6)
                            .build()))
        .build();
  }
}
