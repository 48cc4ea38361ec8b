package dev.calve.engine.spark;

/** A worker that a runner started. */
public interface RunningWorker {
  /** False once it has ended, well or badly. Cheap enough to ask many times a second. */
  boolean alive();

  /** For a worker that has ended: the driver's own error, and where its log is. */
  String failure();

  /** Ends it, and removes what the runner made for it. */
  void stop();
}
