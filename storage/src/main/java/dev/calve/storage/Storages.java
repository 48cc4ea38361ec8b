package dev.calve.storage;

import java.util.Map;

/** Opens the warehouse's storage. */
public final class Storages {
  private Storages() {}

  /** Contacts no store, and loads neither Hadoop nor the AWS SDK until a location needs it. */
  public static Storage open(Map<String, String> conf, Map<String, String> environment) {
    return new RoutingStorage(new StorageSettings(conf, environment));
  }

  /**
   * What Hadoop's readers need in order to see the same files. It holds whatever secrets the
   * settings hold, so it must not be stored or logged.
   */
  public static Map<String, String> hadoopSettings(
      Map<String, String> conf, Map<String, String> environment) {
    return S3aSettings.complete(new StorageSettings(conf, environment));
  }
}
