package dev.calve.jobs.problem;

/** A writer replaced or deleted a file after the job had listed it. */
public final class FileChangedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public FileChangedException(String location) {
    super("A writer changed " + location + " while it was being read.");
  }
}
