package dev.calve.service;

import dev.calve.core.settings.CalveSettings;
import dev.calve.service.config.ServiceSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Translates the service's settings into Quarkus's. */
final class QuarkusSettings {
  private QuarkusSettings() {}

  static Map<String, String> of(ServiceSettings settings, boolean verbose) {
    Map<String, String> quarkus = new HashMap<>();
    quarkus.put("quarkus.http.host", settings.host());
    quarkus.put("quarkus.http.port", settings.get(CalveSettings.PORT).toString());
    if (settings.get(CalveSettings.LOG_FORMAT) == CalveSettings.LogFormat.JSON) {
      quarkus.put("quarkus.log.console.json.enabled", "true");
    }
    if (verbose) {
      quarkus.put("quarkus.log.level", "INFO");
      quarkus.put("quarkus.log.category.\"dev.calve\".level", "DEBUG");
    }
    if (settings.find(CalveSettings.OIDC_ISSUER).isPresent()) {
      String client = settings.get(CalveSettings.OIDC_CLIENT_ID);
      quarkus.put("quarkus.oidc.tenant-enabled", "true");
      quarkus.put("quarkus.oidc.auth-server-url", settings.get(CalveSettings.OIDC_ISSUER));
      quarkus.put("quarkus.oidc.client-id", client);
      // A browser's ID token is for the client. Authentication holds bearer tokens to the audience.
      quarkus.put(
          "quarkus.oidc.token.audience",
          settings
              .find(CalveSettings.OIDC_AUDIENCE)
              .map(audience -> audience + "," + client)
              .orElse(client));
      // Behind a TLS proxy, this makes the redirect URI https and the session's cookie Secure.
      quarkus.put("quarkus.http.proxy.proxy-address-forwarding", "true");
      quarkus.put("quarkus.http.proxy.allow-x-forwarded", "true");
      settings
          .find(CalveSettings.OIDC_ROLES_CLAIM)
          .ifPresent(claim -> quarkus.put("quarkus.oidc.roles.role-claim-path", claim));
      Optional<String> secret = settings.find(CalveSettings.OIDC_CLIENT_SECRET);
      if (secret.isPresent()) {
        // With a secret, browsers can sign in too. The backslash keeps a $ from being expanded.
        quarkus.put("quarkus.oidc.application-type", "hybrid");
        quarkus.put("quarkus.oidc.credentials.secret", secret.get().replace("$", "\\$"));
      }
    }
    return quarkus;
  }
}
