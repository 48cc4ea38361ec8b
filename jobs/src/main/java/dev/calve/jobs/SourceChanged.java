package dev.calve.jobs;

/** A writer replaced or deleted a file after the job had listed it. */
public final class SourceChanged extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SourceChanged(String location) {
    super("A writer changed " + location + " while it was being read.");
  }
}
