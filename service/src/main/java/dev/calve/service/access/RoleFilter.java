package dev.calve.service.access;

import static java.util.Objects.requireNonNull;

import dev.calve.service.Service;
import dev.calve.service.problems.Refusal;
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
  private final Session session;
  private final Audit audit;

  @Context @Nullable ResourceInfo route;

  RoleFilter(Session session, Service service) {
    this.session = session;
    this.audit = service.stores().audit();
  }

  @Override
  public void filter(ContainerRequestContext call) {
    Class<?> resource = requireNonNull(route).getResourceClass();
    if (resource == SignInResource.class) {
      return;
    }
    Caller caller = session.caller();
    boolean reads = Set.of("GET", "HEAD").contains(call.getMethod());
    if (caller.role() != Caller.Role.OPERATOR && (!reads || resource == AuditResource.class)) {
      audit.add(caller.name(), "refused", call.getMethod() + " " + call.getUriInfo().getPath());
      throw new Refusal(403, "%s is a viewer. This needs an operator.".formatted(caller.name()));
    }
  }
}
