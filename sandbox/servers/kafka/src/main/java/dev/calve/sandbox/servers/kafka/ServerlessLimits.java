package dev.calve.sandbox.servers.kafka;

import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Refuses a topic for larger messages than MSK Serverless allows. */
public final class ServerlessLimits implements CreateTopicPolicy {
  @Override
  public void validate(RequestMetadata topic) {
    if (Integer.parseInt(topic.configs().getOrDefault("max.message.bytes", "0")) > 8 << 20) {
      throw new PolicyViolationException("max.message.bytes may be at most 8 MiB.");
    }
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
