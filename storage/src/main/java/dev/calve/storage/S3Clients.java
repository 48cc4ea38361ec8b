package dev.calve.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.Md5Utils;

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
            c -> {
              c.addExecutionInterceptor(interceptor).addExecutionInterceptor(new ContentMd5());
              // The breaker would fail every call once a burst of SlowDown had drained it.
              c.retryStrategy(
                  AwsRetryStrategy.standardRetryStrategy().toBuilder()
                      .maxAttempts(6)
                      .circuitBreakerEnabled(false)
                      .build());
              if (aws.requesterPays()) {
                c.putHeader(AwsSettings.PAYER_HEADER, "requester");
              }
            })
        .build();
  }

  /** A bucket with Object Lock refuses an upload without a checksum. Every store takes this one. */
  private static final class ContentMd5 implements ExecutionInterceptor {
    @Override
    public SdkHttpRequest modifyHttpRequest(
        Context.ModifyHttpRequest call, ExecutionAttributes attributes) {
      if (!(call.request() instanceof PutObjectRequest
          || call.request() instanceof UploadPartRequest)) {
        return call.httpRequest();
      }
      try {
        String digest =
            Md5Utils.md5AsBase64(
                call.requestBody().orElseThrow().contentStreamProvider().newStream());
        return call.httpRequest().toBuilder().putHeader("Content-MD5", digest).build();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
