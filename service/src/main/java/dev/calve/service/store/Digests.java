package dev.calve.service.store;

import dev.calve.core.Json;
import java.util.UUID;

/** Short keys for values of any length. */
final class Digests {
  private Digests() {}

  static String of(Object... parts) {
    return UUID.nameUUIDFromBytes(Json.bytes(parts)).toString();
  }
}
