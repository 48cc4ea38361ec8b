package dev.calve.service.api;

import dev.calve.core.settings.CalveSettings;
import dev.calve.service.config.ServiceSettings;
import io.quarkus.security.Authenticated;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** The dashboard's sign-in. It needs no token. */
@Path("/sign-in")
public class SignInResource {
  private final boolean provider;

  /** Whether a browser can be sent to the OpenID provider. A token can always be pasted. */
  public record SignInMethods(boolean provider) {}

  SignInResource(ServiceSettings settings) {
    provider =
        settings.find(CalveSettings.OIDC_ISSUER).isPresent()
            && settings.find(CalveSettings.OIDC_CLIENT_SECRET).isPresent();
  }

  @GET
  @Path("ways")
  @Operation(hidden = true)
  public SignInMethods methods() {
    return new SignInMethods(provider);
  }

  /** Quarkus sends the browser through the provider first. */
  @GET
  @Authenticated
  @Operation(hidden = true)
  public Response signIn() {
    return Response.status(Response.Status.SEE_OTHER).header("Location", "./").build();
  }
}
