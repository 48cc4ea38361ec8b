package dev.calve.sandbox.servers.rest;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.jspecify.annotations.Nullable;

/**
 * Takes the port. Files in the working folder make it as strict as other servers: {@code sign-in}
 * demands OAuth2's token for the client calve, {@code vend} hands out credentials for each table's
 * location, and {@code no-register} takes that endpoint away.
 */
public final class Main extends RESTCatalogAdapter {
  private Main(JdbcCatalog catalog) {
    super(catalog);
  }

  public static void main(String[] args) throws Exception {
    JdbcCatalog catalog = new JdbcCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize(
        "rest",
        Map.of(
            "uri",
            "jdbc:h2:mem:catalog;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE",
            "warehouse",
            Path.of("warehouse").toAbsolutePath().toString(),
            "jdbc.strict-mode",
            "true"));
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(new RESTCatalogServlet(new Main(catalog)), "/*");
    Server server =
        new Server(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])));
    server.setHandler(context);
    server.start();
  }

  @Override
  protected <T extends RESTResponse> @Nullable T execute(
      HTTPRequest request,
      Class<T> type,
      Consumer<ErrorResponse> errors,
      Consumer<Map<String, String>> headers) {
    boolean signedIn =
        request.headers().entries("Authorization").stream()
            .anyMatch(
                header ->
                    header.value().equals("Bearer client-credentials-token:sub=calve")
                        || header.value().startsWith("AWS4-HMAC-SHA256 Credential=calve/"));
    if (is("sign-in") && !signedIn && !request.path().endsWith("oauth/tokens")) {
      errors.accept(
          ErrorResponse.builder()
              .responseCode(401)
              .withType("NotAuthorizedException")
              .withMessage("Sign in")
              .build());
      return null;
    }
    T response = super.execute(request, type, errors, headers);
    if (is("no-register") && response instanceof ConfigResponse config) {
      return type.cast(
          ConfigResponse.builder()
              .withOverrides(config.overrides())
              .withEndpoints(
                  config.endpoints().stream()
                      .filter(endpoint -> !endpoint.equals(Endpoint.V1_REGISTER_TABLE))
                      .toList())
              .build());
    }
    if (is("vend")
        && response instanceof LoadTableResponse table
        && request.headers().contains("X-Iceberg-Access-Delegation")) {
      return type.cast(
          LoadTableResponse.builder()
              .withTableMetadata(table.tableMetadata())
              .addCredential(
                  ImmutableCredential.builder()
                      .prefix(table.tableMetadata().location())
                      .putConfig("s3.access-key-id", "vended")
                      .build())
              .build());
    }
    return response;
  }

  private static boolean is(String rule) {
    return Files.exists(Path.of(rule));
  }
}
