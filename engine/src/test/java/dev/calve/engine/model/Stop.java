package dev.calve.engine.model;

/**
 * What befalls a coordinator just before or just after one of its writes.
 *
 * @param write only writes whose description contains this text count
 * @param passed how many of them go through first
 */
record Stop(Fate fate, boolean after, String write, int passed) {
  static final Stop NEVER = new Stop(Fate.PAUSE, false, "", Integer.MAX_VALUE);

  /** Listings count in place of writes for a text that starts with this. */
  static final String LISTING = "list ";

  enum Fate {
    /** It stands still while other steps are taken. */
    PAUSE,
    /** It never writes again, not even from a finally block. */
    DIE,
    /** The write throws, whether or not it was made. */
    FAIL;

    Stop before(String write) {
      return new Stop(this, false, write, 0);
    }

    Stop after(String write) {
      return new Stop(this, true, write, 0);
    }
  }

  @Override
  public String toString() {
    return equals(NEVER)
        ? ""
        : ", %s %s write %d %s"
            .formatted(fate, after ? "after" : "before", passed + 1, write)
            .stripTrailing();
  }
}
