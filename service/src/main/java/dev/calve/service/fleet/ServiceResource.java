package dev.calve.service.fleet;

import dev.calve.core.CalveException;
import dev.calve.core.api.PauseState;
import dev.calve.service.Service;
import dev.calve.service.Stores;
import dev.calve.service.access.Caller;
import dev.calve.service.access.Session;
import dev.calve.service.problems.Parameters;
import dev.calve.service.queue.Job;
import dev.calve.service.requests.StrictJson;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.io.InputStream;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The service as a whole. */
@Path("/api/v1")
@Tag(name = "Service")
public class ServiceResource {
  private final Service service;
  private final Stores stores;
  private final Session session;

  /** Why the service is paused. */
  public record PauseBody(@Nullable String reason) {}

  ServiceResource(Service service, Session session) {
    this.service = service;
    this.stores = service.stores();
    this.session = session;
  }

  @GET
  @Path("overview")
  @Operation(summary = "Progress, findings by code, running jobs and the queue.")
  public Overview getOverview() {
    return service.overviews().current();
  }

  @GET
  @Path("me")
  @Operation(summary = "The caller's name and role.")
  public Caller getCaller() {
    return session.caller();
  }

  @POST
  @Path("pause")
  @Operation(summary = "Starts no new job, on any replica, until the service is resumed.")
  @org.eclipse.microprofile.openapi.annotations.parameters.RequestBody(
      required = false,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = PauseBody.class)))
  public PauseState pause(InputStream body) {
    String reason = StrictJson.read(body, PauseBody.class).reason();
    if (reason != null && reason.length() > 1_000) {
      throw CalveException.usage("A reason has at most 1,000 characters.");
    }
    return stores.brakes().pause(session.caller().name(), reason);
  }

  @POST
  @Path("resume")
  @Operation(summary = "Ends a pause.")
  public PauseState resume() {
    return stores.brakes().resume(session.caller().name());
  }

  @DELETE
  @Path("jobs/{id}")
  @Operation(summary = "Cancels one running job, a request's or the policy's.")
  public void cancelJob(@PathParam("id") String id) {
    long number = Parameters.number("id", id, 0);
    Optional<Job> job = stores.jobs().find(number);
    if (job.isEmpty() || !stores.jobs().cancelRunning(number)) {
      throw CalveException.notFound("Job %d is not running.".formatted(number));
    }
    stores
        .audit()
        .add(session.caller().name(), "cancel", "Job %d on %s".formatted(number, job.get().name()));
  }
}
