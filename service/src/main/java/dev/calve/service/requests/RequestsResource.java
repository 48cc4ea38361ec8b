package dev.calve.service.requests;

import dev.calve.core.api.RequestBody;
import dev.calve.core.api.RequestView;
import dev.calve.service.Service;
import dev.calve.service.access.Session;
import dev.calve.service.problems.Parameters;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.net.URI;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.headers.Header;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Asks for work, follows it, and cancels it. */
@Path("/api/v1/requests")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Requests")
public class RequestsResource {
  private final Submissions submissions;
  private final Requests requests;
  private final Session session;

  RequestsResource(Service service, Session session) {
    this.submissions = service.submissions();
    this.requests = service.stores().requests();
    this.session = session;
  }

  @POST
  @Consumes(MediaType.APPLICATION_JSON)
  @Operation(summary = "Asks for an action on a table, or on those that a glob matches.")
  @org.eclipse.microprofile.openapi.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = RequestBody.class)))
  @APIResponse(
      responseCode = "202",
      description = "The request is stored.",
      headers =
          @Header(
              name = "Location",
              description = "Where to follow it.",
              schema = @Schema(implementation = String.class)),
      content = @Content(schema = @Schema(implementation = RequestView.class)))
  public Response submitRequest(
      @HeaderParam("Idempotency-Key")
          @Parameter(description = "Sent again with the same body, it gives the same request.")
          @Nullable String key,
      InputStream body) {
    String id =
        submissions.submit(
            session.caller().name(), key, StrictJson.read(body, RequestBody.class, "action"));
    return Response.accepted(requests.view(id, 0, 100))
        .location(URI.create("/api/v1/requests/" + id))
        .build();
  }

  @GET
  @Path("{id}")
  @Operation(summary = "A request's progress, and a page of its results.")
  public RequestView getRequest(
      @PathParam("id") String id,
      @QueryParam("after") @Parameter(description = Parameters.AFTER) @Nullable String after,
      @QueryParam("limit") @Parameter(description = Parameters.LIMIT) @Nullable String limit) {
    return requests.view(id, Parameters.number("after", after, 0), Parameters.limit(limit));
  }

  @DELETE
  @Path("{id}")
  @Operation(summary = "Cancels what is left of a request. A cut-over that has begun finishes.")
  public RequestView cancelRequest(@PathParam("id") String id) {
    requests.cancel(session.caller().name(), id);
    return requests.view(id, 0, 100);
  }
}
