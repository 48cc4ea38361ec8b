package dev.calve.catalog.rest;

import dev.calve.catalog.commit.GuardedUpdate;
import dev.calve.core.CalveException;
import dev.calve.core.status.Kind;
import dev.calve.core.table.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.ErrorHandler;
import org.apache.iceberg.rest.credentials.Credential;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.ImmutableRegisterTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.CreateNamespaceResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.ErrorResponseParser;
import org.apache.iceberg.rest.responses.GetNamespaceResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.jspecify.annotations.Nullable;

/** Single calls on one REST catalog. It connects at the first. None deletes a file. */
public final class RestCatalog implements AutoCloseable {
  private static final int NOT_FOUND = 404;
  private static final int CONFLICT = 409;
  private static final Pattern VENDED =
      Pattern.compile(
          "s3[.](access-key-id|remote-signing-enabled)|gcs[.]oauth2[.]token|adls[.]sas-token.*");

  /** The catalog has answered, and has not done what was asked. */
  public static final class Refusal extends CalveException {
    private static final long serialVersionUID = 1L;

    private final int status;

    Refusal(int status, String message) {
      super(Kind.FAILED, message, null);
      this.status = status;
    }
  }

  private final String url;
  private final Map<String, String> settings;
  private @Nullable RestConnection connection;

  RestCatalog(String url, Map<String, String> settings) {
    this.url = url;
    this.settings = settings;
  }

  private synchronized RestConnection connection() throws IOException {
    if (connection == null) {
      connection = RestConnection.open(url, settings, errors("read the configuration"));
    }
    return connection;
  }

  /** The calls that a move and its way back need, and that the catalog says it lacks. */
  public List<String> missingCalls() {
    return call(
        "read the configuration",
        (rest, errors) ->
            Map.of(
                    "register",
                    Endpoint.V1_REGISTER_TABLE,
                    "rename",
                    Endpoint.V1_RENAME_TABLE,
                    "drop",
                    Endpoint.V1_DELETE_TABLE)
                .entrySet()
                .stream()
                .filter(needed -> !rest.offers(needed.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList());
  }

  public Optional<TableMetadata> load(TableName name) {
    return unless(NOT_FOUND, () -> get(name, Map.of()).tableMetadata());
  }

  private LoadTableResponse get(TableName name, Map<String, String> headers) {
    return call(
        "load " + name,
        (rest, errors) ->
            rest.client()
                .get(
                    rest.paths().table(identifier(name)),
                    LoadTableResponse.class,
                    headers,
                    errors));
  }

  /**
   * The prefixes for which the catalog hands credentials to a table's readers. None if it vends
   * none.
   */
  public List<String> vendedPrefixes(TableName name) {
    LoadTableResponse table;
    try {
      table = get(name, Map.of("X-Iceberg-Access-Delegation", "vended-credentials,remote-signing"));
    } catch (Refusal vendsNone) {
      table = get(name, Map.of());
    }
    return table.credentials().isEmpty()
            && table.config().entrySet().stream()
                .anyMatch(
                    setting ->
                        VENDED.matcher(setting.getKey()).matches()
                            && !setting.getValue().equals("false"))
        ? List.of(table.tableMetadata().location())
        : table.credentials().stream().map(Credential::prefix).toList();
  }

  /** Creates the namespace if there is none. Returns false if the name is taken. */
  public boolean register(TableName name, String metadata, boolean overwrite) {
    Namespace namespace = Namespace.of(name.database());
    if (unless(
            NOT_FOUND,
            () ->
                call(
                    "load the namespace " + namespace,
                    (rest, errors) ->
                        rest.client()
                            .get(
                                rest.paths().namespace(namespace),
                                GetNamespaceResponse.class,
                                Map.of(),
                                errors)))
        .isEmpty()) {
      var unused =
          unless(
              CONFLICT,
              () ->
                  call(
                      "create the namespace " + namespace,
                      (rest, errors) ->
                          rest.client()
                              .post(
                                  rest.paths().namespaces(),
                                  CreateNamespaceRequest.builder().withNamespace(namespace).build(),
                                  CreateNamespaceResponse.class,
                                  Map.of(),
                                  errors)));
    }
    RegisterTableRequest request =
        ImmutableRegisterTableRequest.builder()
            .name(name.table())
            .metadataLocation(metadata)
            .overwrite(overwrite)
            .build();
    return unless(
            CONFLICT,
            () ->
                call(
                    "register " + name,
                    (rest, errors) ->
                        rest.client()
                            .post(
                                rest.paths().register(namespace),
                                request,
                                LoadTableResponse.class,
                                Map.of(),
                                errors)))
        .isPresent();
  }

  /** Returns false if there is no such table. */
  boolean rename(TableName from, TableName to) {
    RenameTableRequest request =
        RenameTableRequest.builder()
            .withSource(identifier(from))
            .withDestination(identifier(to))
            .build();
    return unless(
            NOT_FOUND,
            () ->
                call(
                    "rename " + from,
                    (rest, errors) -> {
                      rest.client().post(rest.paths().rename(), request, null, Map.of(), errors);
                      return true;
                    }))
        .isPresent();
  }

  /** Returns false if there is no such table. */
  public boolean drop(TableName name) {
    return unless(
            NOT_FOUND,
            () ->
                call(
                    "drop " + name,
                    (rest, errors) -> {
                      rest.client()
                          .delete(
                              rest.paths().table(identifier(name)),
                              Map.of("purgeRequested", "false"),
                              null,
                              Map.of(),
                              errors);
                      return true;
                    }))
        .isPresent();
  }

  /** Fails as Iceberg's own commits do. */
  TableMetadata commit(TableName name, UpdateTableRequest request) {
    try {
      return call(
              "commit to " + name,
              (rest, errors) ->
                  rest.client()
                      .post(
                          rest.paths().table(identifier(name)),
                          request,
                          LoadTableResponse.class,
                          Map.of(),
                          errors))
          .tableMetadata();
    } catch (Refusal e) {
      throw e.status == CONFLICT || e.status == NOT_FOUND ? GuardedUpdate.changed(name) : e;
    } catch (CalveException e) {
      throw new CommitStateUnknownException(e);
    }
  }

  private static TableIdentifier identifier(TableName name) {
    return TableIdentifier.of(name.database(), name.table());
  }

  private static <T> Optional<T> unless(int status, Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (Refusal e) {
      if (e.status != status) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private interface Call<T> {
    T on(RestConnection rest, Consumer<ErrorResponse> errors);
  }

  private <T> T call(String action, Call<T> call) {
    try {
      return call.on(connection(), errors(action));
    } catch (NotAuthorizedException | BadRequestException | IllegalArgumentException e) {
      throw CalveException.failed(
          "Cannot sign in to the catalog %s: %s".formatted(url, CalveException.describe(e)), e);
    } catch (IOException | RESTException e) {
      throw CalveException.unavailable(
          "Cannot %s in the catalog %s: no answer (%s)."
              .formatted(action, url, CalveException.describe(e)),
          e);
    }
  }

  private Consumer<ErrorResponse> errors(String action) {
    return new ErrorHandler() {
      @Override
      public ErrorResponse parseResponse(int status, String body) {
        ErrorResponse.Builder error = ErrorResponse.builder().responseCode(status);
        try {
          return error.withMessage(ErrorResponseParser.fromJson(body).message()).build();
        } catch (RuntimeException aProxysPage) {
          return error.build();
        }
      }

      @Override
      public void accept(ErrorResponse error) {
        int status = error.code();
        String message =
            "Cannot %s in the catalog %s: %s (HTTP %d)."
                .formatted(
                    action,
                    url,
                    Objects.toString(error.message(), "it gives no reason")
                        .replaceFirst("[.]$", ""),
                    status);
        if (status == 408 || status == 429 || (status >= 500 && status != 501)) {
          throw CalveException.unavailable(message, null);
        }
        throw new Refusal(
            status,
            message
                + (status == 401
                    ? " Give --target %s and its credentials: see docs/destinations.md."
                        .formatted(url)
                    : ""));
      }
    };
  }

  @Override
  public synchronized void close() {
    try {
      if (connection != null) {
        connection.resources().close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
