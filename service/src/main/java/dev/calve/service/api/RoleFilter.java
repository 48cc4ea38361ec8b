package dev.calve.service.api;

import static java.util.Objects.requireNonNull;

import dev.calve.service.http.ApiException;
import dev.calve.service.security.Authentication;
import dev.calve.service.security.Caller;
import dev.calve.service.store.AuditLog;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.ext.Provider;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every route but the sign-in needs a viewer, and every change an operator. */
@Provider
public final class RoleFilter implements ContainerRequestFilter {
  private final Authentication authentication;
  private final AuditLog audit;

  @Context @Nullable ResourceInfo route;

  RoleFilter(Authentication authentication, AuditLog audit) {
    this.authentication = authentication;
    this.audit = audit;
  }

  @Override
  public void filter(ContainerRequestContext call) {
    Class<?> resource = requireNonNull(route).getResourceClass();
    if (resource == SignInResource.class) {
      return;
    }
    Caller caller = authentication.caller();
    boolean reads = Set.of("GET", "HEAD").contains(call.getMethod());
    if (caller.role() != Caller.Role.OPERATOR && (!reads || resource == AuditResource.class)) {
      audit.add(caller.name(), "refused", call.getMethod() + " " + call.getUriInfo().getPath());
      throw new ApiException(
          403, "%s is a viewer. This needs an operator.".formatted(caller.name()));
    }
  }
}
