package dev.calve.service.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.calve.core.Json;
import dev.calve.core.UserInput;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.UriInfo;
import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;
import org.jspecify.annotations.Nullable;

/** Adds {@code ignored} to an answer. Old programs may send unknown names, so none is an error. */
public final class IgnoredParameters {
  record Ignored(String parameter, @Nullable String nearest, String message) {}

  @ServerResponseFilter
  public void report(UriInfo uri, ResourceInfo route, ContainerResponseContext response) {
    if (route.getResourceMethod() == null || !(response.getEntity() instanceof Record body)) {
      return;
    }
    Map<String, Class<?>> known = new TreeMap<>();
    collect(route.getResourceMethod(), known);
    List<Ignored> ignored = new ArrayList<>();
    for (Map.Entry<String, List<String>> given :
        new TreeMap<>(uri.getQueryParameters()).entrySet()) {
      String name = given.getKey();
      Class<?> type = known.get(name);
      if (known.isEmpty()) {
        ignored.add(new Ignored(name, null, "The route takes no parameters."));
      } else if (type == null) {
        String nearest = UserInput.nearest(name, known.keySet());
        ignored.add(
            new Ignored(name, nearest, "Unknown parameter. Did you mean '%s'?".formatted(nearest)));
      } else if (type == boolean.class && !given.getValue().get(0).matches("(?i)true|false")) {
        ignored.add(new Ignored(name, null, "The value is neither true nor false."));
      } else if (type != List.class && given.getValue().size() > 1) {
        ignored.add(new Ignored(name, null, "Only the first value counts."));
      }
    }
    if (!ignored.isEmpty()) {
      response.setEntity(Json.mapper().<ObjectNode>valueToTree(body).putPOJO("ignored", ignored));
    }
  }

  private static void collect(Executable taker, Map<String, Class<?>> known) {
    for (Parameter parameter : taker.getParameters()) {
      if (parameter.isAnnotationPresent(QueryParam.class)) {
        known.put(parameter.getAnnotation(QueryParam.class).value(), parameter.getType());
      } else if (parameter.isAnnotationPresent(BeanParam.class)) {
        Arrays.stream(parameter.getType().getConstructors()).forEach(made -> collect(made, known));
      }
    }
  }
}
