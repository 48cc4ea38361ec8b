package dev.calve.service.api;

import dev.calve.core.table.TableName;
import dev.calve.engine.insight.PartitionSizes;
import dev.calve.service.config.ServiceSettings;
import jakarta.annotation.PreDestroy;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** A table as it is now. */
@Path("/api/v1/tables/{table}/partitions")
@Tag(name = "Tables")
public class PartitionsResource {
  private final PartitionSizes sizes;

  PartitionsResource(ServiceSettings settings) {
    sizes = new PartitionSizes(settings.engine());
  }

  @GET
  @Operation(
      summary =
          "A table's columns, partitioning and size now, and its last 120 partitions by name.")
  public PartitionSizes.Sizes getPartitions(
      @PathParam("table") @Parameter(description = "database.table") String table) {
    return sizes.of(TableName.parse(table));
  }

  @PreDestroy
  void close() {
    sizes.close();
  }
}
