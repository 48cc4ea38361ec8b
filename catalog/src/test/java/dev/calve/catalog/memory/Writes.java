package dev.calve.catalog.memory;

/** Every write of a fake goes through this, so that a test can act before or after it. */
public interface Writes {
  Writes DIRECT = (what, write) -> write.run();

  void make(String what, Runnable write);
}
