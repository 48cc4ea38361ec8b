package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.model.LifecycleRule;

class BucketRulesTest {
  private static final S3Location TABLE = S3Location.parse("s3://lake/sales/orders");

  private static LifecycleRule.Builder rule(String prefix) {
    return LifecycleRule.builder()
        .id("r")
        .status("Enabled")
        .filter(filter -> filter.prefix(prefix));
  }

  private static boolean blocks(LifecycleRule.Builder rule) {
    return Finding.anyBlocks(BucketRules.judge(List.of(rule.build()), TABLE));
  }

  @ParameterizedTest
  @CsvSource({
    "'', true",
    "sal, true",
    "sales/orders/, true",
    "sales/orders/day=2020, true",
    "sales/orders2, false",
    "web/, false"
  })
  void aRuleCountsWhereItsPrefixOverlapsTheFolder(String prefix, boolean expected) {
    assertThat(blocks(rule(prefix).expiration(expiry -> expiry.days(1)))).isEqualTo(expected);
  }

  @Test
  void onlyRulesThatMakeLiveFilesUnreadableCount() {
    assertThat(blocks(rule("").transitions(move -> move.storageClass("DEEP_ARCHIVE")))).isTrue();
    assertThat(blocks(rule("").transitions(move -> move.storageClass("GLACIER_IR")))).isFalse();
    assertThat(blocks(rule("").expiration(expiry -> expiry.expiredObjectDeleteMarker(true))))
        .isFalse();
    assertThat(blocks(rule("").noncurrentVersionExpiration(expiry -> expiry.noncurrentDays(1))))
        .isFalse();
    assertThat(blocks(rule("").status("Disabled").expiration(expiry -> expiry.days(1)))).isFalse();
  }
}
