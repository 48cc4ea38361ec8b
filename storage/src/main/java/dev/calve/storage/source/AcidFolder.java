package dev.calve.storage.source;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A base, delta or delete delta, as its name describes it.
 *
 * @param first the least write id in it
 * @param statement -1 where a compaction or a stream wrote it
 * @param compaction the transaction that must have committed for it to count, or else 0
 */
record AcidFolder(String name, Kind kind, long first, long last, int statement, long compaction) {
  enum Kind {
    BASE,
    DELTA,
    DELETE_DELTA
  }

  private static final Pattern NAME =
      Pattern.compile(
          "(?:base|(delta|delete_delta)_(\\d{1,18}))_(\\d{1,18}|-9223372036854775808)(?:_(\\d{1,9}))?(?:_v(\\d{1,18}))?");

  static Optional<AcidFolder> parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    long last = Long.parseLong(parts.group(3));
    return Optional.of(
        new AcidFolder(
            name,
            Kind.valueOf(Objects.toString(parts.group(1), "base").toUpperCase(Locale.ROOT)),
            parts.group(2) == null ? last : Long.parseLong(parts.group(2)),
            last,
            Integer.parseInt(Objects.toString(parts.group(4), "-1")),
            Long.parseLong(Objects.toString(parts.group(5), "0"))));
  }
}
