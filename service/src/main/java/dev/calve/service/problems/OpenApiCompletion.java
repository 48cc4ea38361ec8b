package dev.calve.service.problems;

import static java.util.Objects.requireNonNull;

import dev.calve.core.api.Problem;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.media.Schema.SchemaType;
import org.eclipse.microprofile.openapi.models.security.SecurityScheme;

/** Adds what annotations do not say: the problem documents, the token, and how values are spelt. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public final class OpenApiCompletion implements OASFilter {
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
                    "400 wrong usage, 401 no valid token, 403 not allowed, 404 not found, 413 too"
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
            of(SchemaType.OBJECT)
                .addProperty("type", of(SchemaType.STRING))
                .addProperty("title", of(SchemaType.STRING))
                .addProperty("status", of(SchemaType.INTEGER))
                .addProperty("detail", of(SchemaType.STRING)));
    requireNonNull(api.getComponents().getSchemas().get("RequestBody")).addRequired("action");
  }

  private static Schema of(SchemaType type) {
    return OASFactory.createSchema().addType(type);
  }
}
