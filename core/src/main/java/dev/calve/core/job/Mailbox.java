package dev.calve.core.job;

/**
 * The folder through which a coordinator and one worker talk. The coordinator writes {@code inbox/}
 * and {@code coordinator}; the worker writes {@code outbox/} and {@code heartbeat}.
 */
public record Mailbox(String folder) {
  /** The class that a runner starts, with the mailbox's folder as its one argument. */
  public static final String WORKER_CLASS = "dev.calve.jobs.worker.Worker";

  public String inbox() {
    return folder + "/inbox";
  }

  public String request(String job) {
    return inbox() + "/" + job + ".json";
  }

  public String progress(String job) {
    return folder + "/outbox/" + job + ".progress.json";
  }

  public String result(String job) {
    return folder + "/outbox/" + job + ".json";
  }

  /** Rewritten while the worker lives. */
  public String heartbeat() {
    return folder + "/heartbeat";
  }

  /** Rewritten while the coordinator lives. A worker whose coordinator is gone exits. */
  public String coordinator() {
    return folder + "/coordinator";
  }
}
