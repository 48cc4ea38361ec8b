package dev.calve.service.access;

import dev.calve.service.Service;
import dev.calve.service.problems.Refusal;
import dev.calve.service.settings.Settings;
import io.quarkus.security.identity.SecurityIdentity;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.RequestScoped;
import java.util.Objects;
import java.util.Optional;

/** Who is making the current call. */
@RequestScoped
public class Session {
  private final Settings.Access access;
  private final SecurityIdentity identity;
  private final RoutingContext call;

  Session(Service service, SecurityIdentity identity, RoutingContext call) {
    this.access = service.settings().access();
    this.identity = identity;
    this.call = call;
  }

  /** Refuses a call from nobody that the service knows. */
  public Caller caller() {
    if (access.open()) {
      return Caller.LOCAL;
    }
    return Optional.ofNullable(call.request().getHeader("Authorization"))
        .filter(header -> header.regionMatches(true, 0, "Bearer ", 0, 7))
        .flatMap(header -> Tokens.parse(access.tokens()).find(header.substring(7).strip()))
        .or(() -> Optional.ofNullable(access.oidc()).flatMap(this::signedIn))
        .orElseThrow(() -> new Refusal(401, "Send a valid token as 'Authorization: Bearer …'."));
  }

  private Optional<Caller> signedIn(Settings.Oidc oidc) {
    try {
      if (identity.isAnonymous()) {
        return Optional.empty();
      }
    } catch (RuntimeException invalidOrExpired) {
      return Optional.empty();
    }
    String name = Objects.requireNonNullElse(identity.getPrincipal().getName(), "unnamed");
    if (identity.hasRole(oidc.operatorRole())) {
      return Optional.of(new Caller(name, Caller.Role.OPERATOR));
    }
    if (identity.hasRole(oidc.viewerRole())) {
      return Optional.of(new Caller(name, Caller.Role.VIEWER));
    }
    throw new Refusal(
        403,
        "%s has neither the role %s nor %s."
            .formatted(name, oidc.viewerRole(), oidc.operatorRole()));
  }
}
