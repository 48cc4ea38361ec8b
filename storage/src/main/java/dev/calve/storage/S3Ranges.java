package dev.calve.storage;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.HttpStatusCode;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.IdentityProvider;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Reads a range with the SDK's signer and transport alone, for under half the processor time of its
 * client. It addresses a bucket as the client last did, and leaves to the client every read that
 * does not plainly succeed, and with it all retries and error messages.
 */
final class S3Ranges implements AutoCloseable {
  private static final Pattern SIGNED_FOR =
      Pattern.compile("AWS4-HMAC-SHA256 Credential=[^,]*/([^/,]+)/s3/aws4_request,");

  /** An empty or a dot segment, which a URL may not keep as it is. */
  private static final Pattern ODD_KEY = Pattern.compile("(^|/)\\.{0,2}(/|$)");

  private static final int PARTIAL_CONTENT = 206;

  /** A bucket's address up to the key, and the region that it is signed for. */
  private record Route(String protocol, String host, int port, String path, String region) {}

  /** Learns each bucket's route from the client's successful reads. */
  static final class Routes implements ExecutionInterceptor {
    private final Map<String, Route> known = new ConcurrentHashMap<>();
    private final Set<String> refused = ConcurrentHashMap.newKeySet();

    @Override
    public void afterExecution(Context.AfterExecution call, ExecutionAttributes attributes) {
      if (!(call.request() instanceof GetObjectRequest get) || ODD_KEY.matcher(get.key()).find()) {
        return;
      }
      SdkHttpRequest sent = call.httpRequest();
      Matcher signed = SIGNED_FOR.matcher(sent.firstMatchingHeader("Authorization").orElse(""));
      String key = SdkHttpUtils.urlEncodeIgnoreSlashes(get.key());
      String path = sent.encodedPath();
      if (signed.lookingAt() && path.endsWith("/" + key)) {
        known.put(
            get.bucket(),
            new Route(
                sent.protocol(),
                sent.host(),
                sent.port(),
                path.substring(0, path.length() - key.length()),
                signed.group(1)));
      }
    }
  }

  private final Routes routes;
  private final IdentityProvider<? extends AwsCredentialsIdentity> credentials;
  private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
  private final SdkHttpClient transport = AwsClients.transport().build();

  S3Ranges(Routes routes, IdentityProvider<? extends AwsCredentialsIdentity> credentials) {
    this.routes = routes;
    this.credentials = credentials;
  }

  /** Empty if the client has to be asked. */
  Optional<byte[]> read(S3Location place, long offset, int length) {
    Route route = routes.known.get(place.bucket());
    if (route == null
        || routes.refused.contains(place.bucket())
        || ODD_KEY.matcher(place.key()).find()) {
      return Optional.empty();
    }
    String range = offset + "-" + (offset + length - 1);
    try {
      HttpExecuteResponse answer =
          transport
              .prepareRequest(
                  HttpExecuteRequest.builder().request(signed(route, place.key(), range)).build())
              .call();
      try (InputStream body = answer.responseBody().orElseGet(AbortableInputStream::createEmpty)) {
        SdkHttpResponse head = answer.httpResponse();
        if (head.statusCode() == HttpStatusCode.FORBIDDEN) {
          // It may be this clock, which the client corrects for. Every read would be made twice.
          routes.refused.add(place.bucket());
        }
        if (head.statusCode() != PARTIAL_CONTENT
            || !head.firstMatchingHeader("Content-Range")
                .orElse("")
                .startsWith("bytes " + range + "/")) {
          return Optional.empty();
        }
        byte[] bytes = new byte[length];
        return body.readNBytes(bytes, 0, length) == length && body.read() < 0
            ? Optional.of(bytes)
            : Optional.empty();
      }
    } catch (IOException | RuntimeException leftToTheClient) {
      return Optional.empty();
    }
  }

  private SdkHttpRequest signed(Route route, String key, String range) {
    SdkHttpRequest request =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.GET)
            .protocol(route.protocol())
            .host(route.host())
            .port(route.port())
            .encodedPath(route.path() + SdkHttpUtils.urlEncodeIgnoreSlashes(key))
            .putHeader("Range", "bytes=" + range)
            .build();
    AwsCredentialsIdentity identity = credentials.resolveIdentity().join();
    return signer
        .sign(
            r ->
                r.identity(identity)
                    .request(request)
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, route.region())
                    .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                    .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false))
        .request();
  }

  @Override
  public void close() {
    transport.close();
  }
}
