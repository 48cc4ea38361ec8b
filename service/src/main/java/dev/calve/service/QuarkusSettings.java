package dev.calve.service;

import dev.calve.service.settings.Settings;
import java.util.HashMap;
import java.util.Map;

/** The service's settings in Quarkus's words. */
final class QuarkusSettings {
  private QuarkusSettings() {}

  static Map<String, String> of(Settings settings, boolean verbose) {
    Map<String, String> quarkus = new HashMap<>();
    quarkus.put("quarkus.http.host", settings.http().host());
    quarkus.put("quarkus.http.port", Integer.toString(settings.http().port()));
    if (settings.logFormat() == Settings.LogFormat.JSON) {
      quarkus.put("quarkus.log.console.json.enabled", "true");
    }
    if (verbose) {
      quarkus.put("quarkus.log.level", "INFO");
      quarkus.put("quarkus.log.category.\"dev.calve\".level", "DEBUG");
    }
    Settings.Oidc oidc = settings.access().oidc();
    if (oidc != null) {
      quarkus.put("quarkus.oidc.tenant-enabled", "true");
      quarkus.put("quarkus.oidc.auth-server-url", oidc.issuer());
      quarkus.put("quarkus.oidc.client-id", oidc.clientId());
      quarkus.put("quarkus.oidc.token.audience", oidc.audience());
      if (oidc.rolesClaim() != null) {
        quarkus.put("quarkus.oidc.roles.role-claim-path", oidc.rolesClaim());
      }
      if (oidc.clientSecret() != null) {
        // With a secret, browsers can sign in too. The backslash keeps a $ from being expanded.
        quarkus.put("quarkus.oidc.application-type", "hybrid");
        quarkus.put("quarkus.oidc.credentials.secret", oidc.clientSecret().replace("$", "\\$"));
      }
    }
    return quarkus;
  }
}
