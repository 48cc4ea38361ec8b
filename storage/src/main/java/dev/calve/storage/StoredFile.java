package dev.calve.storage;

import java.io.Serializable;

/**
 * A file or a folder, as a listing shows it.
 *
 * @param archived whether the file lies in a tier from which it must be restored before it is read
 */
public record StoredFile(
    String location, boolean folder, long size, long modifiedMillis, boolean archived)
    implements Serializable {
  public StoredFile(String location, boolean folder, long size, long modifiedMillis) {
    this(location, folder, size, modifiedMillis, false);
  }

  public String name() {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /**
   * Whether it is the file that was listed with this size and time. S3 gives a listing's times and
   * a single object's with different precision.
   */
  public boolean is(long listedSize, long listedMillis) {
    return size == listedSize && Math.abs(modifiedMillis - listedMillis) < 1000;
  }
}
