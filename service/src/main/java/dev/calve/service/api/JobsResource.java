package dev.calve.service.api;

import dev.calve.core.UserInput;
import dev.calve.core.api.JobState;
import dev.calve.core.api.JobView;
import dev.calve.core.table.TableName;
import dev.calve.service.http.QueryParameters;
import dev.calve.service.security.Authentication;
import dev.calve.service.store.RequestStore;
import dev.calve.service.store.Task;
import dev.calve.service.store.TaskQueue;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The jobs that wait or run. */
@Path("/api/v1/jobs")
@Tag(name = "Requests")
public class JobsResource {
  private final TaskQueue tasks;
  private final RequestStore requests;
  private final Authentication authentication;

  /**
   * The oldest jobs first.
   *
   * @param next the {@code after} of the next page, if there is one
   */
  public record JobList(List<JobView> jobs, @Nullable String next) {}

  JobsResource(TaskQueue tasks, RequestStore requests, Authentication authentication) {
    this.tasks = tasks;
    this.requests = requests;
    this.authentication = authentication;
  }

  @GET
  @Operation(summary = "The jobs that wait or run, a request's or the policy's.")
  public JobList listJobs(
      @QueryParam("state")
          @Parameter(description = "Only those in this state. Default: queued and running.")
          @Nullable String state,
      @QueryParam("table") @Parameter(description = "Only those on this table.")
          @Nullable String table,
      @QueryParam("after") @Parameter(description = QueryParameters.AFTER) @Nullable String after,
      @QueryParam("limit") @Parameter(description = QueryParameters.LIMIT) @Nullable String limit) {
    int size = QueryParameters.limit(limit);
    List<Task> rows =
        tasks.page(
            QueryParameters.optional(table, TableName::parse),
            QueryParameters.optional(state, word -> UserInput.choice(word, JobState.class)),
            QueryParameters.number("after", after, 0),
            size + 1);
    return new JobList(
        rows.stream().limit(size).map(Task::view).toList(),
        rows.size() > size ? Long.toString(rows.get(size - 1).id()) : null);
  }

  @DELETE
  @Path("{id}")
  @Operation(summary = "Cancels one running job, or one waiting job of a request.")
  public void cancelJob(@PathParam("id") String id) {
    requests.cancelJob(authentication.caller().name(), QueryParameters.number("id", id, 0));
  }
}
