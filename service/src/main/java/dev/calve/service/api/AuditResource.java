package dev.calve.service.api;

import dev.calve.service.http.QueryParameters;
import dev.calve.service.store.AuditLog;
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
  private final AuditLog audit;

  AuditResource(AuditLog audit) {
    this.audit = audit;
  }

  @GET
  @Operation(summary = "Who asked for what, newest first. For operators.")
  public AuditLog.AuditPage listAudit(
      @QueryParam("after") @Parameter(description = QueryParameters.AFTER) @Nullable String after,
      @QueryParam("limit") @Parameter(description = QueryParameters.LIMIT) @Nullable String limit) {
    return audit.page(
        QueryParameters.number("after", after, Long.MAX_VALUE), QueryParameters.limit(limit));
  }
}
