package dev.calve.service.access;

import dev.calve.service.Service;
import dev.calve.service.settings.Settings;
import io.quarkus.security.Authenticated;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

/** The dashboard's way in. Open to all. */
@Path("/sign-in")
public class SignInResource {
  private final Settings.@Nullable Oidc oidc;

  /** Whether a browser can be sent to the OpenID provider. A token can always be pasted. */
  public record Ways(boolean provider) {}

  SignInResource(Service service) {
    oidc = service.settings().access().oidc();
  }

  @GET
  @Path("ways")
  @Operation(hidden = true)
  public Ways ways() {
    return new Ways(oidc != null && oidc.clientSecret() != null);
  }

  /** Quarkus sends the browser through the provider first. */
  @GET
  @Authenticated
  @Operation(hidden = true)
  public Response signIn() {
    return Response.status(Response.Status.SEE_OTHER).header("Location", "./").build();
  }
}
