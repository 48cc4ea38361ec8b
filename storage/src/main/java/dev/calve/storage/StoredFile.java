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
}
