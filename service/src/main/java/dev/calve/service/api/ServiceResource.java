package dev.calve.service.api;

import dev.calve.core.CalveException;
import dev.calve.core.api.PauseState;
import dev.calve.service.http.StrictJson;
import dev.calve.service.publish.Overview;
import dev.calve.service.publish.OverviewReader;
import dev.calve.service.reconcile.Sweep;
import dev.calve.service.security.Authentication;
import dev.calve.service.security.Caller;
import dev.calve.service.store.AuditLog;
import dev.calve.service.store.WorkLimits;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.io.InputStream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The overview, the pause, and the sweep. */
@Path("/api/v1")
@Tag(name = "Service")
public class ServiceResource {
  private final OverviewReader overview;
  private final WorkLimits limits;
  private final Sweep sweep;
  private final AuditLog audit;
  private final Authentication authentication;

  /** Why the service is paused. */
  public record PauseBody(@Nullable String reason) {}

  ServiceResource(
      OverviewReader overview,
      WorkLimits limits,
      Sweep sweep,
      AuditLog audit,
      Authentication authentication) {
    this.overview = overview;
    this.limits = limits;
    this.sweep = sweep;
    this.audit = audit;
    this.authentication = authentication;
  }

  @GET
  @Path("overview")
  @Operation(
      summary = "Progress, totals by database and owner, waves, findings by code, and the queue.")
  public Overview getOverview() {
    return overview.current();
  }

  @GET
  @Path("me")
  @Operation(summary = "The caller's name and role.")
  public Caller getCaller() {
    return authentication.caller();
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
    return limits.pause(authentication.caller().name(), reason);
  }

  @POST
  @Path("resume")
  @Operation(summary = "Ends a pause.")
  public PauseState resume() {
    return limits.resume(authentication.caller().name());
  }

  @POST
  @Path("sweep")
  @Operation(
      summary = "Reads every table from the catalog again, without waiting for the next sweep.")
  public void sweep() {
    sweep.makeDue();
    audit.add(authentication.caller().name(), "sweep", "");
  }
}
