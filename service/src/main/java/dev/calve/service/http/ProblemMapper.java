package dev.calve.service.http;

import dev.calve.core.CalveException;
import dev.calve.core.api.Problem;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import org.jdbi.v3.core.ConnectionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns every failure of a route into a problem document. */
@Provider
public final class ProblemMapper implements ExceptionMapper<Exception> {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemMapper.class);

  public static Problem problem(int status, String detail) {
    Response.Status known = Response.Status.fromStatusCode(status);
    String title = known == null ? "Unprocessable Content" : known.getReasonPhrase();
    return new Problem("about:blank", title, status, detail);
  }

  @Override
  public Response toResponse(Exception failure) {
    Problem problem = describe(failure);
    Response.ResponseBuilder response =
        Response.status(problem.status()).type(Problem.MEDIA_TYPE).entity(problem);
    if (problem.status() == 401) {
      response.header("WWW-Authenticate", "Bearer realm=\"calve\"");
    }
    return response.build();
  }

  private static Problem describe(Exception failure) {
    if (failure instanceof ApiException refusal) {
      return problem(refusal.status(), CalveException.describe(refusal));
    }
    if (failure instanceof CalveException known) {
      int status =
          switch (known.kind()) {
            case USAGE -> 400;
            case NOT_FOUND -> 404;
            case UNAVAILABLE -> 503;
            case FAILED -> 502;
          };
      return problem(status, CalveException.describe(known));
    }
    if (failure instanceof WebApplicationException web) {
      int status = web.getResponse().getStatus();
      return problem(
          status,
          switch (status) {
            case 404 -> "There is no such route. /q/openapi lists them.";
            case 405 -> "The route does not take this method.";
            case 415 -> "Send the body with Content-Type: application/json.";
            default -> CalveException.describe(web);
          });
    }
    if (failure instanceof ConnectionException) {
      return problem(503, "The service's database does not answer.");
    }
    LOG.error("A call failed", failure);
    return problem(500, "The call failed. The service's log has the cause.");
  }
}
