package dev.calve.engine.api;

import java.time.Duration;

/** Lets time pass, as the engine's clock sees it. */
public interface Sleeper {
  Sleeper SYSTEM = Waits::pause;

  void sleep(Duration duration);
}
