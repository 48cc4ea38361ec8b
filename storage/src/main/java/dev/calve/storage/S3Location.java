package dev.calve.storage;

import dev.calve.core.CalveException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A bucket and a key. Neither is percent-encoded. */
record S3Location(String bucket, String key) {
  private static final Pattern FORM = Pattern.compile("(?is)s3[an]?://([^/]+)/?(.*)");

  static Optional<S3Location> tryParse(String location) {
    Matcher parts = FORM.matcher(location);
    return parts.matches()
        ? Optional.of(new S3Location(parts.group(1), parts.group(2)))
        : Optional.empty();
  }

  static S3Location parse(String location) {
    S3Location parsed =
        tryParse(location)
            .orElseThrow(() -> CalveException.failed("%s names no bucket.".formatted(location)));
    if (parsed.bucket.contains("@")) {
      throw CalveException.failed(
          "A location in bucket %s has credentials written into it. Remove them from the catalog."
              .formatted(parsed.bucket.substring(parsed.bucket.lastIndexOf('@') + 1)));
    }
    return parsed;
  }

  /** What the keys in this folder start with. */
  String prefix() {
    return key.isEmpty() || key.endsWith("/") ? key : key + "/";
  }
}
