package dev.calve.service.tables;

import dev.calve.core.table.TableName;
import dev.calve.engine.insight.PartitionSizes;
import dev.calve.service.Service;
import jakarta.annotation.PreDestroy;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** The data of the dashboard's chart. */
@Path("/api/v1/tables/{table}/partitions")
@Tag(name = "Tables")
public class PartitionsResource {
  private final PartitionSizes sizes;

  PartitionsResource(Service service) {
    sizes = new PartitionSizes(service.settings().engine());
  }

  @GET
  @Operation(summary = "The sizes of a table's last 120 partitions by name, measured now.")
  public PartitionSizes.Sizes getPartitions(
      @PathParam("table") @Parameter(description = "database.table") String table) {
    return sizes.of(TableName.parse(table));
  }

  @PreDestroy
  void close() {
    sizes.close();
  }
}
