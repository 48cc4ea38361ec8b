package dev.calve.core.api;

/** How many of a request's jobs are in each state. */
public record JobCounts(
    long queued, long running, long done, long blocked, long failed, long cancelled) {

  public long finished() {
    return done + blocked + failed + cancelled;
  }

  public long total() {
    return queued + running + finished();
  }

  /** The request's state: once all jobs have ended, the gravest of theirs. */
  public JobState state() {
    if (finished() < total()) {
      return queued == total() ? JobState.QUEUED : JobState.RUNNING;
    }
    if (failed > 0) {
      return JobState.FAILED;
    }
    if (cancelled > 0) {
      return JobState.CANCELLED;
    }
    return blocked > 0 ? JobState.BLOCKED : JobState.DONE;
  }
}
