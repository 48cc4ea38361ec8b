package dev.calve.service.security;

import dev.calve.core.settings.CalveSettings;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.http.ApiException;
import io.quarkus.security.identity.SecurityIdentity;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.RequestScoped;
import java.util.Objects;
import java.util.Optional;

/** Identifies the caller of the current request. */
@RequestScoped
public class Authentication {
  private final ServiceSettings settings;
  private final SecurityIdentity identity;
  private final RoutingContext call;

  Authentication(ServiceSettings settings, SecurityIdentity identity, RoutingContext call) {
    this.settings = settings;
    this.identity = identity;
    this.call = call;
  }

  /** Answers 401 without a valid token or session, and 403 without a role. */
  public Caller caller() {
    if (settings.anonymous()) {
      return Caller.LOCAL;
    }
    return Optional.ofNullable(call.request().getHeader("Authorization"))
        .filter(header -> header.regionMatches(true, 0, "Bearer ", 0, 7))
        .flatMap(header -> Tokens.parse(settings.tokens()).find(header.substring(7).strip()))
        .or(() -> settings.find(CalveSettings.OIDC_ISSUER).flatMap(issuer -> signedIn()))
        .orElseThrow(
            () -> new ApiException(401, "Send a valid token as 'Authorization: Bearer …'."));
  }

  private Optional<Caller> signedIn() {
    try {
      if (identity.isAnonymous()) {
        return Optional.empty();
      }
    } catch (RuntimeException invalidOrExpired) {
      return Optional.empty();
    }
    String name = Objects.requireNonNullElse(identity.getPrincipal().getName(), "unnamed");
    String operator = settings.get(CalveSettings.OIDC_OPERATOR_ROLE);
    String viewer = settings.get(CalveSettings.OIDC_VIEWER_ROLE);
    if (identity.hasRole(operator)) {
      return Optional.of(new Caller(name, Caller.Role.OPERATOR));
    }
    if (identity.hasRole(viewer)) {
      return Optional.of(new Caller(name, Caller.Role.VIEWER));
    }
    throw new ApiException(
        403, "%s has neither the role %s nor %s.".formatted(name, viewer, operator));
  }
}
