package dev.calve.engine.api;

import java.nio.file.Path;
import java.util.Map;

/**
 * What an engine works on.
 *
 * @param catalog {@code thrift://HOST:PORT} or {@code glue}
 * @param conf Spark, Hadoop, Iceberg and {@code calve.*} settings
 * @param workDir a local folder for logs and scratch files
 */
public record EngineSettings(
    String catalogName,
    String catalog,
    Map<String, String> conf,
    Map<String, String> environment,
    Path workDir) {}
