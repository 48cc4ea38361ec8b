package dev.calve.service.api;

import dev.calve.core.api.JobState;
import dev.calve.core.api.RequestBody;
import dev.calve.core.api.RequestView;
import dev.calve.core.table.TableName;
import dev.calve.service.http.QueryParameters;
import dev.calve.service.http.StrictJson;
import dev.calve.service.security.Authentication;
import dev.calve.service.store.RequestStore;
import dev.calve.service.store.RequestSummaries;
import dev.calve.service.tasks.RequestSubmitter;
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
import java.util.List;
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
  private final RequestSubmitter submitter;
  private final RequestStore requests;
  private final RequestSummaries summaries;
  private final Authentication authentication;

  RequestsResource(
      RequestSubmitter submitter,
      RequestStore requests,
      RequestSummaries summaries,
      Authentication authentication) {
    this.summaries = summaries;
    this.submitter = submitter;
    this.requests = requests;
    this.authentication = authentication;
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
        submitter.submit(
            authentication.caller().name(),
            key,
            StrictJson.read(body, RequestBody.class, "action"));
    return accepted(id);
  }

  @POST
  @Path("{id}/confirm")
  @Operation(summary = "Carries out a finished dry run, for the tables that it did not refuse.")
  @APIResponse(
      responseCode = "202",
      description = "The new request, or the one that this caller's earlier call made.",
      content = @Content(schema = @Schema(implementation = RequestView.class)))
  public Response confirmRequest(@PathParam("id") String id) {
    return accepted(submitter.confirm(authentication.caller().name(), id));
  }

  @POST
  @Path("{id}/retry")
  @Operation(summary = "Asks again for the tables that were blocked, failed or cancelled.")
  @APIResponse(
      responseCode = "202",
      description = "The new request, or the one that this caller's earlier call made.",
      content = @Content(schema = @Schema(implementation = RequestView.class)))
  public Response retryRequest(@PathParam("id") String id) {
    return accepted(submitter.retry(authentication.caller().name(), id));
  }

  @GET
  @Operation(summary = "Requests in brief, newest first.")
  public RequestSummaries.RequestList listRequests(
      @QueryParam("table") @Parameter(description = "Only those for this table.")
          @Nullable String table,
      @QueryParam("after") @Parameter(description = QueryParameters.AFTER) @Nullable String after,
      @QueryParam("limit") @Parameter(description = QueryParameters.LIMIT) @Nullable String limit) {
    return summaries.page(
        QueryParameters.optional(table, TableName::parse),
        QueryParameters.optional(after, id -> id),
        QueryParameters.limit(limit));
  }

  private Response accepted(String id) {
    return Response.accepted(requests.view(id, 0, 100))
        .location(URI.create("/api/v1/requests/" + id))
        .build();
  }

  @GET
  @Path("{id}")
  @Operation(summary = "A request's progress, and a page of its results.")
  public RequestView getRequest(
      @PathParam("id") String id,
      @QueryParam("state") @Parameter(description = "List only the jobs in these states.")
          List<String> states,
      @QueryParam("after") @Parameter(description = QueryParameters.AFTER) @Nullable String after,
      @QueryParam("limit") @Parameter(description = QueryParameters.LIMIT) @Nullable String limit) {
    return requests.view(
        id,
        QueryParameters.choices(states, JobState.class),
        QueryParameters.number("after", after, 0),
        QueryParameters.limit(limit));
  }

  @DELETE
  @Path("{id}")
  @Operation(summary = "Cancels what is left of a request. A cut-over that has begun finishes.")
  public RequestView cancelRequest(@PathParam("id") String id) {
    requests.cancel(authentication.caller().name(), id);
    return requests.view(id, 0, 100);
  }
}
