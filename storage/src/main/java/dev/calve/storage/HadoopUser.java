package dev.calve.storage;

import org.apache.hadoop.security.UserGroupInformation;

/** Who calve is to HDFS and a metastore that do not use Kerberos. */
public final class HadoopUser {
  private HadoopUser() {}

  public static String name(StorageSettings settings) {
    return settings
        .variable("HADOOP_USER_NAME")
        .orElseGet(() -> nameless() ? "calve" : System.getProperty("user.name"));
  }

  /** Hadoop's own login fails for a user id that has no name, as is common in a container. */
  public static void logIn(StorageSettings settings) {
    if (nameless() && !Kerberos.configured(settings)) {
      UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser(name(settings)));
    }
  }

  private static boolean nameless() {
    return System.getProperty("user.name").equals("?");
  }
}
