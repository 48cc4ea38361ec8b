package dev.calve.engine.source;

import dev.calve.core.table.Locations;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Folders, in whatever spelling, with quick answers to what lies in or around them. */
public final class FolderSet {
  private final NavigableSet<String> folders = new TreeSet<>();

  /**
   * Returns false if it was there already. A location that the catalog leaves empty is no folder.
   */
  public boolean add(String folder) {
    return folder.isEmpty() || folders.add(key(folder));
  }

  /** Whether a location is one of the folders, or lies inside one. */
  public boolean holds(String location) {
    String key = key(location);
    for (int end = key.length(); end > 0; end = key.lastIndexOf('/', end - 2) + 1) {
      if (folders.contains(key.substring(0, end))) {
        return true;
      }
    }
    return false;
  }

  /** Whether a folder lies in one of these, or has one inside it. */
  public boolean overlaps(String folder) {
    String below = folders.ceiling(key(folder));
    return !folder.isEmpty() && (holds(folder) || (below != null && below.startsWith(key(folder))));
  }

  private static String key(String location) {
    return Locations.canonical(location) + "/";
  }
}
