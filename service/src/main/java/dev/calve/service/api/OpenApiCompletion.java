package dev.calve.service.api;

import static java.util.Objects.requireNonNull;

import dev.calve.core.api.Problem;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.media.Schema.SchemaType;
import org.eclipse.microprofile.openapi.models.security.SecurityScheme;

/** Adds what annotations do not say: the problem documents, the token, and {@code ignored}. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public final class OpenApiCompletion implements OASFilter {
  private static final List<String> ANSWERS =
      List.of(
          "AuditPage Caller JobList Names Overview PauseState Problem RequestList RequestView Selection Sizes TableList TableView"
              .split(" "));

  @Override
  public Operation filterOperation(Operation operation) {
    Schema problem = OASFactory.createSchema().ref("Problem");
    operation.getResponses().removeAPIResponse("400");
    operation
        .getResponses()
        .addAPIResponse(
            "default",
            OASFactory.createAPIResponse()
                .description(
                    "400 wrong usage, 401 no valid token, 403 not allowed, 404 not found, 409 not in this state, 413 too"
                        + " large, 422 a reused key, 502 the catalog refused, 503 try again.")
                .content(
                    OASFactory.createContent()
                        .addMediaType(
                            Problem.MEDIA_TYPE, OASFactory.createMediaType().schema(problem))));
    return operation;
  }

  @Override
  public void filterOpenAPI(OpenAPI api) {
    api.addSecurityRequirement(OASFactory.createSecurityRequirement().addScheme("token"));
    api.getComponents()
        .addSecurityScheme(
            "token",
            OASFactory.createSecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"))
        .addSchema("TableName", of(SchemaType.STRING).description("database.table"))
        .addSchema(
            "Problem",
            strings("type", "title", "detail").addProperty("status", of(SchemaType.INTEGER)));
    Map<String, Schema> schemas = api.getComponents().getSchemas();
    requireNonNull(schemas.get("RequestBody")).addRequired("action");
    Schema ignored =
        of(SchemaType.ARRAY)
            .description("The query parameters that had no effect. Absent if there are none.")
            .items(strings("parameter", "nearest", "message"));
    ANSWERS.forEach(name -> requireNonNull(schemas.get(name)).addProperty("ignored", ignored));
  }

  private static Schema strings(String... names) {
    Schema object = of(SchemaType.OBJECT);
    List.of(names).forEach(name -> object.addProperty(name, of(SchemaType.STRING)));
    return object;
  }

  private static Schema of(SchemaType type) {
    return OASFactory.createSchema().addType(type);
  }
}
