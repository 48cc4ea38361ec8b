package dev.calve.core.warehouse;

/**
 * Some tables, added up. The field names are public.
 *
 * @param bytesToRewrite also the storage that converting them adds, since the originals stay
 * @param estimatedSeconds to convert them one after another
 */
public record Tally(long tables, long bytes, long bytesToRewrite, long estimatedSeconds) {
  public static final Tally NONE = new Tally(0, 0, 0, 0);

  public Tally plus(Tally other) {
    return new Tally(
        tables + other.tables,
        bytes + other.bytes,
        bytesToRewrite + other.bytesToRewrite,
        estimatedSeconds + other.estimatedSeconds);
  }
}
