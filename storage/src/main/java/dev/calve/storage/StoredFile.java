package dev.calve.storage;

import java.io.Serializable;

/** A file or a folder, as a listing shows it. */
public record StoredFile(String location, boolean folder, long size, long modifiedMillis)
    implements Serializable {
  public String name() {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
