package dev.calve.service.security;

import dev.calve.core.Json;
import dev.calve.core.api.Problem;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.http.ProblemMapper;
import dev.calve.service.http.StrictJson;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Refuses calls from other sites and oversized bodies, before any route, page or {@code /q}. */
@Singleton
public final class OriginFilter {
  private static final int AHEAD_OF_QUARKUS = 1_000;

  private final boolean anonymous;

  OriginFilter(ServiceSettings settings) {
    anonymous = settings.anonymous();
  }

  void install(@Observes Filters filters) {
    filters.register(this::admit, AHEAD_OF_QUARKUS);
  }

  private void admit(RoutingContext call) {
    call.response()
        .putHeader(
            "Content-Security-Policy",
            "default-src 'self'; frame-ancestors 'none'; base-uri 'none'")
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Referrer-Policy", "same-origin");
    Optional<Problem> problem = findProblem(call.request());
    if (problem.isEmpty()) {
      call.next();
      return;
    }
    // Reads the body to its end, or the client would see a reset instead of the answer.
    call.request().resume();
    call.response()
        .setStatusCode(problem.get().status())
        .putHeader("Content-Type", Problem.MEDIA_TYPE)
        .end(Json.text(problem.get()));
  }

  private Optional<Problem> findProblem(HttpServerRequest request) {
    HostAndPort host = request.authority();
    // Against DNS rebinding: another site's name can be made to resolve to loopback.
    if (anonymous && (host == null || !ServiceSettings.loopback(host.host()))) {
      return refuse(403, "Without authentication, the service answers only as localhost.");
    }
    // Against forged requests: a browser adds a cookie by itself, but never a token.
    boolean ambient = anonymous || request.getHeader("Authorization") == null;
    if (ambient && foreign(request.getHeader("Origin"), host)) {
      return refuse(403, "The service takes no calls from another origin.");
    }
    String length = Objects.requireNonNullElse(request.getHeader("Content-Length"), "");
    if (length.matches("\\d{1,18}") && Long.parseLong(length) > StrictJson.MAX_BYTES) {
      return refuse(413, StrictJson.TOO_LARGE);
    }
    return Optional.empty();
  }

  private static boolean foreign(@Nullable String origin, @Nullable HostAndPort host) {
    if (origin == null || host == null) {
      return origin != null;
    }
    String own = host.host() + (host.port() < 0 ? "" : ":" + host.port());
    return !origin.equalsIgnoreCase("http://" + own) && !origin.equalsIgnoreCase("https://" + own);
  }

  private static Optional<Problem> refuse(int status, String detail) {
    return Optional.of(ProblemMapper.problem(status, detail));
  }
}
