package dev.calve.catalog.glue;

import dev.calve.catalog.commit.Backoff;
import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.core.CalveException;
import dev.calve.storage.AwsClients;
import dev.calve.storage.StorageSettings;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.AlreadyExistsException;
import software.amazon.awssdk.services.glue.model.ConcurrentModificationException;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;
import software.amazon.awssdk.services.glue.model.OperationTimeoutException;

/** Calls to Glue. The SDK repeats none by itself, so that a write's outcome is never hidden. */
final class Glue implements AutoCloseable {
  /** With the pauses between them, about a minute and a half. */
  private static final int THROTTLED_ATTEMPTS = 18;

  private static final int UNANSWERED_ATTEMPTS = 3;

  private final GlueClient client;
  private final Region region;
  private final @Nullable String id;

  Glue(StorageSettings settings) {
    AwsClients clients = new AwsClients(settings);
    region =
        clients
            .region()
            .orElseThrow(
                () ->
                    CalveException.usage(
                        "Glue needs a region. Set AWS_REGION, or --conf client.region."));
    id =
        settings
            .conf("glue.id")
            .or(() -> settings.hadoop("hive.metastore.glue.catalogid"))
            .orElse(null);
    client =
        clients
            .configure(GlueClient.builder(), "glue", region)
            .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .build();
  }

  /** Null for the account's own catalog. */
  @Nullable String id() {
    return id;
  }

  /** Where a missing table was looked for. */
  Region region() {
    return region;
  }

  /** Makes a call that is safe to repeat, again if its reply is lost. */
  <T> T repeatable(String operation, Object resource, Function<GlueClient, T> call) {
    for (int attempt = 1; ; attempt++) {
      try {
        return once(operation, resource, call);
      } catch (GuardedUpdate.Unanswered | GuardedUpdate.Overtaken e) {
        if (attempt == UNANSWERED_ATTEMPTS) {
          throw e instanceof GuardedUpdate.Unanswered
              ? e
              : CalveException.unavailable(
                  "Cannot %s: %s"
                      .formatted(action(operation, resource), CalveException.describe(e)),
                  e);
        }
        Backoff.beforeAttempt(attempt);
      }
    }
  }

  /** Like {@link #repeatable}, and empty if the resource does not exist. */
  <T> Optional<T> find(String operation, Object resource, Function<GlueClient, T> call) {
    try {
      return Optional.of(repeatable(operation, resource, call));
    } catch (CalveException e) {
      if (e.getCause() instanceof EntityNotFoundException) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Repeats the call only while it is throttled, which means that it had no effect. */
  <T> T once(String operation, Object resource, Function<GlueClient, T> call) {
    for (int attempt = 1; ; attempt++) {
      try {
        return call.apply(client);
      } catch (ConcurrentModificationException | AlreadyExistsException e) {
        throw new GuardedUpdate.Overtaken(e);
      } catch (SdkException e) {
        boolean throttled =
            e instanceof AwsServiceException refusal && refusal.isThrottlingException();
        if (throttled && attempt < THROTTLED_ATTEMPTS) {
          Backoff.beforeAttempt(attempt);
          continue;
        }
        CalveException failure = AwsClients.failure(action(operation, resource), e);
        if (!throttled
            && (failure.kind() == CalveException.Kind.UNAVAILABLE
                || e instanceof OperationTimeoutException)) {
          throw new GuardedUpdate.Unanswered(String.valueOf(failure.getMessage()), e);
        }
        throw failure;
      }
    }
  }

  private String action(String operation, Object resource) {
    return "call glue:%s on %s in %s".formatted(operation, resource, region);
  }

  static boolean denied(CalveException failure) {
    return failure.getCause() instanceof AwsServiceException refusal && AwsClients.denied(refusal);
  }

  /** Follows a listing to its end. Pages can be short or empty; only a missing token ends it. */
  static <P> void pages(
      Function<@Nullable String, P> fetch, Function<P, @Nullable String> next, Consumer<P> pages) {
    String token = null;
    do {
      P page = fetch.apply(token);
      pages.accept(page);
      token = next.apply(page);
    } while (token != null && !token.isEmpty());
  }

  @Override
  public void close() {
    client.close();
  }
}
