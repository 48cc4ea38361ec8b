package dev.calve.storage.source;

import java.io.Serializable;
import java.util.HexFormat;
import java.util.UUID;

/** A checksum of a set of files, whatever order they were listed in. */
public record ListingDigest(long files, long high, long low) implements Serializable {
  public static final ListingDigest EMPTY = new ListingDigest(0, 0, 0);

  public static ListingDigest of(SourceFile file) {
    UUID identity = file.identity();
    return new ListingDigest(
        1, identity.getMostSignificantBits(), identity.getLeastSignificantBits());
  }

  public ListingDigest plus(ListingDigest other) {
    return new ListingDigest(files + other.files, high + other.high, low + other.low);
  }

  public String text() {
    return files + ":" + HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
  }

  /** The number of files that a digest's text stands for. */
  public static long filesOf(String text) {
    return Long.parseLong(text.substring(0, text.indexOf(':')));
  }
}
