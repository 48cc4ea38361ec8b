package dev.calve.core.policy;

import dev.calve.core.CalveException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Pattern;

/** Where notices go. A webhook's URL is a secret, so no message shows more than its host. */
public record Address(Channel channel, String target) {
  private static final Pattern MAILBOX =
      Pattern.compile("[\\w!#$%&'*+/=?^`{|}~.-]{1,64}@[A-Za-z0-9][A-Za-z0-9.-]{0,252}");

  /** How a notice travels. The labels are the policy's keys. */
  public enum Channel {
    MAIL,
    SLACK,
    WEBHOOK;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A wrong address is a usage error. */
  public static Address parse(Channel channel, String text) {
    String target = text.strip();
    if (channel == Channel.MAIL && !MAILBOX.matcher(target).matches()) {
      throw CalveException.usage("this is not a mail address such as ann@example.com.");
    }
    if (channel != Channel.MAIL && !isWebUrl(target)) {
      throw CalveException.usage(
          "this is not a URL such as https://example.com/hook, with no user before the host.");
    }
    return new Address(channel, target);
  }

  private static boolean isWebUrl(String text) {
    try {
      URI uri = new URI(text);
      return text.matches("(?i)https?://.*") && uri.getHost() != null && uri.getUserInfo() == null;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  @Override
  public String toString() {
    return channel == Channel.MAIL ? target : "the webhook at " + URI.create(target).getHost();
  }
}
