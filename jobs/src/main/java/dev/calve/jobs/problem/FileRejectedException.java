package dev.calve.jobs.problem;

/** Carries a {@link FileProblem} out of a reader. */
public final class FileRejectedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final FileProblem problem;

  FileRejectedException(FileProblem problem) {
    super(problem.cause());
    this.problem = problem;
  }

  public FileProblem problem() {
    return problem;
  }
}
