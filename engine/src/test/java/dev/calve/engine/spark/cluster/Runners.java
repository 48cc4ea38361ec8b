package dev.calve.engine.spark.cluster;

import dev.calve.engine.api.EngineSettings;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Settings for the tests of this package. */
final class Runners {

  private Runners() {}

  /** Each pair is {@code key=value}. */
  static EngineSettings engine(Path folder, String... pairs) {
    Map<String, String> conf = new HashMap<>(Map.of("calve.runner.folder", folder.toString()));
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      conf.put(parts[0], parts[1]);
    }
    Map<String, String> environment =
        Map.of(
            "AWS_ACCESS_KEY_ID",
            "dummy",
            "AWS_SECRET_ACCESS_KEY",
            "dummy",
            "AWS_REGION",
            "eu-west-1");
    return new EngineSettings("default", "glue", conf, environment, folder.resolve("work"));
  }

  static Storage storage() {
    return Storages.open(Map.of(), Map.of());
  }

  /** A clock that moves on by a step each time it is read. */
  static Clock ticking(Duration step) {
    AtomicLong reads = new AtomicLong();
    InstantSource source = () -> Instant.EPOCH.plus(step.multipliedBy(reads.getAndIncrement()));
    return source.withZone(ZoneOffset.UTC);
  }
}
