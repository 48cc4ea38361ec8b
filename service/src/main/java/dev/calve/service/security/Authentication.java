package dev.calve.service.security;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.settings.CalveSettings;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.http.ApiException;
import io.quarkus.oidc.AccessTokenCredential;
import io.quarkus.oidc.IdTokenCredential;
import io.quarkus.security.identity.SecurityIdentity;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.RequestScoped;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.microprofile.jwt.JsonWebToken;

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
    boolean browser = identity.getCredential(IdTokenCredential.class) != null;
    if (!browser && !forThisAudience()) {
      return Optional.empty();
    }
    Set<String> roles = new HashSet<>(identity.getRoles());
    if (browser) {
      roles.addAll(rolesOfTheAccessToken());
    }
    String name = Objects.requireNonNullElse(identity.getPrincipal().getName(), "unnamed");
    String operator = settings.get(CalveSettings.OIDC_OPERATOR_ROLE);
    String viewer = settings.get(CalveSettings.OIDC_VIEWER_ROLE);
    if (roles.contains(operator)) {
      return Optional.of(new Caller(name, Caller.Role.OPERATOR));
    }
    if (roles.contains(viewer)) {
      return Optional.of(new Caller(name, Caller.Role.VIEWER));
    }
    throw new ApiException(
        403, "%s has neither the role %s nor %s.".formatted(name, viewer, operator));
  }

  private boolean forThisAudience() {
    return !(identity.getPrincipal() instanceof JsonWebToken token)
        || settings
            .find(CalveSettings.OIDC_AUDIENCE)
            .map(
                list ->
                    Stream.of(list.split(",", -1))
                        .map(String::strip)
                        .anyMatch(token.getAudience()::contains))
            .orElse(true);
  }

  /**
   * Keycloak puts roles only there. The service had the token from the provider itself, and keeps
   * it in the encrypted session.
   */
  private List<String> rolesOfTheAccessToken() {
    AccessTokenCredential token = identity.getCredential(AccessTokenCredential.class);
    if (token == null || token.getToken() == null || token.isOpaque()) {
      return List.of();
    }
    JsonNode claims =
        Json.read(
            Base64.getUrlDecoder().decode(token.getToken().split("[.]", -1)[1]), JsonNode.class);
    return Stream.of(settings.find(CalveSettings.OIDC_ROLES_CLAIM).orElse("groups").split(",", -1))
        .flatMap(path -> claims.at("/" + path.strip()).valueStream())
        .map(JsonNode::asText)
        .toList();
  }
}
