package dev.calve.service;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.calve.core.Json;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Makes REST speak the JSON of the CLI and the status topic. */
@Singleton
public final class JsonDialect {
  @Produces
  @Singleton
  ObjectMapper mapper() {
    return Json.mapper();
  }
}
