package dev.calve.catalog.rest;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.io.CloseableGroup;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthManagers;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;

/** A signed-in client of one REST catalog, set up as Iceberg's own catalog does it. */
record RestConnection(
    RESTClient client, ResourcePaths paths, List<Endpoint> endpoints, CloseableGroup resources) {
  static RestConnection open(
      String url, Map<String, String> settings, Consumer<ErrorResponse> errors) throws IOException {
    Map<String, String> own =
        new HashMap<>(
            Map.of(
                "rest.client.connection-timeout-ms",
                "5000",
                "rest.client.socket-timeout-ms",
                "60000",
                "rest.client.max-retries",
                "3"));
    own.putAll(settings);
    own.put(CatalogProperties.URI, url);
    CloseableGroup resources = new CloseableGroup();
    AuthManager auth = AuthManagers.loadAuthManager("calve", own);
    resources.addCloseable(auth);
    ConfigResponse config;
    try (RESTClient first = client(own);
        AuthSession session = auth.initSession(first, own)) {
      Map<String, String> query = new HashMap<>(own);
      query.keySet().retainAll(Set.of(CatalogProperties.WAREHOUSE_LOCATION));
      config =
          first
              .withAuthSession(session)
              .get(ResourcePaths.config(), query, ConfigResponse.class, Map.of(), errors);
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
    Map<String, String> merged = config.merge(own);
    RESTClient client = client(merged);
    AuthSession session = auth.catalogSession(client, merged);
    resources.addCloseable(session);
    resources.addCloseable(client);
    return new RestConnection(
        client.withAuthSession(session),
        ResourcePaths.forCatalogProperties(merged),
        config.endpoints(),
        resources);
  }

  private static RESTClient client(Map<String, String> settings) {
    return HTTPClient.builder(settings)
        .uri(settings.get(CatalogProperties.URI))
        .withHeaders(RESTUtil.configHeaders(settings))
        .build();
  }

  /** A server that lists no endpoints is of the time when all had this one. */
  boolean offers(Endpoint endpoint) {
    return endpoints.isEmpty() || endpoints.contains(endpoint);
  }
}
