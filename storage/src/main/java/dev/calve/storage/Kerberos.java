package dev.calve.storage;

import static dev.calve.core.settings.CalveSettings.KERBEROS_KEYTAB;
import static dev.calve.core.settings.CalveSettings.KERBEROS_PRINCIPAL;

import dev.calve.core.CalveException;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** The process's one Kerberos login, from a keytab or else the ticket cache. */
public final class Kerberos {

  private static final String AUTHENTICATION = "hadoop.security.authentication";

  private Kerberos() {}

  /** Logs in, unless that is done, and renews a ticket that is about to expire. */
  public static synchronized void logIn(StorageSettings settings) {
    try {
      // Java alone does not look at the variable that every other Kerberos client honours.
      settings
          .variable("KRB5_CONFIG")
          .ifPresent(file -> System.getProperties().putIfAbsent("java.security.krb5.conf", file));
      if (!UserGroupInformation.isSecurityEnabled()) {
        Configuration hadoop = new Configuration();
        settings.hadoop().forEach(hadoop::set);
        hadoop.set(AUTHENTICATION, "kerberos");
        UserGroupInformation.reset();
        UserGroupInformation.setConfiguration(hadoop);
      }
      Optional<String> keytab = KERBEROS_KEYTAB.find(settings.conf());
      if (keytab.isPresent() && !UserGroupInformation.isLoginKeytabBased() && !delegated()) {
        String principal = KERBEROS_PRINCIPAL.in(settings.conf());
        UserGroupInformation.loginUserFromKeytab(
            SecurityUtil.getServerPrincipal(principal, "0.0.0.0"), keytab.get());
      }
      UserGroupInformation.getLoginUser().checkTGTAndReloginFromKeytab();
    } catch (IOException | IllegalArgumentException e) {
      throw CalveException.failed(
          "Cannot log in to Kerberos as %s: %s. Check the principal, the keytab and krb5.conf."
              .formatted(
                  KERBEROS_PRINCIPAL.find(settings.conf()).orElse("the current user"),
                  CalveException.describe(e).replaceFirst("\\.$", "")),
          e);
    }
  }

  /** A cluster's containers are given tokens, and never the keytab. */
  private static boolean delegated() {
    return System.getenv("HADOOP_TOKEN_FILE_LOCATION") != null
        || System.getenv("SPARK_EXECUTOR_ID") != null;
  }

  static boolean configured(StorageSettings settings) {
    return KERBEROS_KEYTAB.find(settings.conf()).isPresent()
        || settings.hadoop(AUTHENTICATION).filter("kerberos"::equalsIgnoreCase).isPresent();
  }

  /** Runs a handshake with the login's ticket. */
  public static <T> T authenticated(
      StorageSettings settings, PrivilegedExceptionAction<T> handshake)
      throws IOException, InterruptedException {
    logIn(settings);
    UserGroupInformation user = UserGroupInformation.getLoginUser();
    if (!user.hasKerberosCredentials()) {
      throw CalveException.failed(
          "There is no Kerberos ticket. Run kinit, or set %s and %s."
              .formatted(KERBEROS_PRINCIPAL, KERBEROS_KEYTAB));
    }
    return user.doAs(handshake);
  }
}
