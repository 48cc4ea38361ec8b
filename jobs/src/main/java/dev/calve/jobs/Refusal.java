package dev.calve.jobs;

/** Carries a {@link Trouble} out of a reader. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Trouble trouble;

  Refusal(Trouble trouble) {
    super(trouble.cause());
    this.trouble = trouble;
  }

  public Trouble trouble() {
    return trouble;
  }
}
