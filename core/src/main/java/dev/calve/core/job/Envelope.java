package dev.calve.core.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import org.jspecify.annotations.Nullable;

/**
 * A request or a result as it lies in the mailbox.
 *
 * @param type the simple name of the body's class
 * @param error why the job failed; then there is no body
 * @param sourceChanged whether it failed because a source file changed under it
 */
public record Envelope(
    int version,
    String type,
    @Nullable JsonNode body,
    @Nullable String error,
    boolean sourceChanged) {
  /** Rises with every change to a message. A worker serves its own version only. */
  public static final int VERSION = 3;

  public static Envelope of(Object body) {
    return new Envelope(
        VERSION, body.getClass().getSimpleName(), Json.mapper().valueToTree(body), null, false);
  }

  public static Envelope failure(String error, boolean sourceChanged) {
    return new Envelope(VERSION, "", null, error, sourceChanged);
  }

  public <T> T open(Class<T> bodyType) {
    if (version != VERSION) {
      throw CalveException.failed(
          "A job message has version %d, but this side speaks version %d. Use the job jar of the same calve release."
              .formatted(version, VERSION));
    }
    return Json.mapper().convertValue(body, bodyType);
  }
}
