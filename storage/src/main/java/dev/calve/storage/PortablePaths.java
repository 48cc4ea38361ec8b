package dev.calve.storage;

/** Which locations other engines can read from Iceberg's metadata. */
public final class PortablePaths {
  private PortablePaths() {}

  /** Iceberg's S3 client takes a location for a URL, and drops its query and fragment. */
  public static boolean readable(String location) {
    return (location.indexOf('#') < 0 && location.indexOf('?') < 0)
        || S3Location.tryParse(location).isEmpty();
  }
}
