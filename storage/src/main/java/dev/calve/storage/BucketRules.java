package dev.calve.storage;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ExpirationStatus;
import software.amazon.awssdk.services.s3.model.LifecycleExpiration;
import software.amazon.awssdk.services.s3.model.LifecycleRule;
import software.amazon.awssdk.services.s3.model.LifecycleRuleFilter;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Finds lifecycle rules that would take files from under an Iceberg table. */
final class BucketRules {
  private static final Duration KEPT = Duration.ofMinutes(1);
  private static final int NOT_IMPLEMENTED = 501;

  /** A bucket's rules, unless reading them was denied. */
  private record Answer(Optional<List<LifecycleRule>> rules, Instant at) {}

  private final S3Client client;
  private final Map<String, Answer> answers = new ConcurrentHashMap<>();

  BucketRules(S3Client client) {
    this.client = client;
  }

  List<Finding> findings(String folder) {
    S3Location place = S3Location.parse(folder);
    Answer answer =
        answers.compute(
            place.bucket(),
            (bucket, old) ->
                old != null && old.at.plus(KEPT).isAfter(Instant.now()) ? old : ask(bucket));
    return answer
        .rules
        .map(rules -> judge(rules, place))
        .orElseGet(
            () ->
                List.of(
                    Finding.warning(
                        Code.LIFECYCLE_UNKNOWN,
                        "calve may not read the lifecycle rules of bucket %s."
                            .formatted(place.bucket()),
                        "Grant s3:GetLifecycleConfiguration, or check yourself that no rule expires"
                            + " or archives the table's files.")));
  }

  private Answer ask(String bucket) {
    try {
      return new Answer(
          Optional.of(client.getBucketLifecycleConfiguration(r -> r.bucket(bucket)).rules()),
          Instant.now());
    } catch (SdkException e) {
      if (e instanceof S3Exception refusal && refusal.awsErrorDetails() != null) {
        if ("NoSuchLifecycleConfiguration".equals(refusal.awsErrorDetails().errorCode())
            || refusal.statusCode() == NOT_IMPLEMENTED) {
          return new Answer(Optional.of(List.of()), Instant.now());
        }
        if (AwsClients.denied(refusal)) {
          return new Answer(Optional.empty(), Instant.now());
        }
      }
      throw AwsClients.failure("read the lifecycle rules of bucket " + bucket, e);
    }
  }

  static List<Finding> judge(List<LifecycleRule> rules, S3Location folder) {
    List<Finding> findings = new ArrayList<>();
    for (LifecycleRule rule : rules) {
      String prefix = prefix(rule);
      if (rule.status() != ExpirationStatus.ENABLED
          || !(folder.prefix().startsWith(prefix) || prefix.startsWith(folder.prefix()))) {
        continue;
      }
      fate(rule)
          .ifPresent(
              fate ->
                  findings.add(
                      Finding.blocker(
                          Code.LIFECYCLE_RULE,
                          ("Lifecycle rule '%s' of bucket %s %s under '%s'. Hive skips a file that"
                                  + " has gone; an Iceberg query that needs it fails.")
                              .formatted(rule.id(), folder.bucket(), fate, prefix),
                          "Take the table's folder and calve's out of the rule, and remove old rows"
                              + " with DELETE instead; or accept LIFECYCLE_RULE.")));
    }
    return findings;
  }

  private static Optional<String> fate(LifecycleRule rule) {
    LifecycleExpiration expiry = rule.expiration();
    if (expiry != null && expiry.days() != null && expiry.days() > 0) {
      return Optional.of("deletes files after %d days".formatted(expiry.days()));
    }
    if (expiry != null && expiry.date() != null) {
      return Optional.of("deletes files from " + expiry.date());
    }
    return rule.transitions().stream()
        .map(transition -> String.valueOf(transition.storageClassAsString()))
        .filter(S3Store.ARCHIVE_TIERS::contains)
        .findFirst()
        .map(tier -> "moves files to " + tier);
  }

  /** A rule's tags and sizes are taken to match, since listings show no tags. */
  @SuppressWarnings("deprecation") // Old rules have their prefix outside the filter.
  private static String prefix(LifecycleRule rule) {
    LifecycleRuleFilter filter = rule.filter();
    String prefix = null;
    if (filter != null) {
      prefix = filter.and() != null ? filter.and().prefix() : filter.prefix();
    }
    return Objects.toString(prefix != null ? prefix : rule.prefix(), "");
  }
}
