package dev.calve.service.access;

import dev.calve.service.Service;
import dev.calve.service.problems.Parameters;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The audit trail. */
@Path("/api/v1/audit")
@Tag(name = "Service")
public class AuditResource {
  private final Audit audit;

  AuditResource(Service service) {
    audit = service.stores().audit();
  }

  @GET
  @Operation(summary = "Who asked for what, newest first. For operators.")
  public Audit.AuditPage listAudit(
      @QueryParam("after") @Parameter(description = Parameters.AFTER) @Nullable String after,
      @QueryParam("limit") @Parameter(description = Parameters.LIMIT) @Nullable String limit) {
    return audit.page(Parameters.number("after", after, Long.MAX_VALUE), Parameters.limit(limit));
  }
}
