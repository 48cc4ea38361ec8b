package dev.calve.engine.memory;

import dev.calve.core.table.Locations;
import dev.calve.storage.StoredFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The files of a store in memory. Each change is one atomic request. */
public final class FileTree {
  /** The store whose behaviour it follows. */
  public enum Like {
    /** Real folders, and a rename that keeps the modification time. */
    HDFS,
    /** A folder exists while it holds a file, and there is no rename. */
    S3
  }

  /** A folder has no content. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Node(byte[] content, long modified) {}

  private final NavigableMap<String, Node> nodes = new TreeMap<>();
  private final Like like;
  private final SimulatedClock clock;

  FileTree(Like like, SimulatedClock clock) {
    this.like = like;
    this.clock = clock;
  }

  boolean renames() {
    return like == Like.HDFS;
  }

  public synchronized Optional<byte[]> read(String location) {
    return Optional.ofNullable(nodes.get(location)).map(Node::content);
  }

  public synchronized Optional<StoredFile> stat(String location) {
    String path = Locations.trimmed(location);
    if (nodes.containsKey(path)) {
      return Optional.of(stored(path, nodes.get(path)));
    }
    return below(path).isEmpty() ? Optional.empty() : Optional.of(new StoredFile(path, true, 0, 0));
  }

  /** Everything under a folder, or the one file of that name. */
  public synchronized List<StoredFile> walk(String location) {
    String path = Locations.trimmed(location);
    if (read(path).isPresent()) {
      return List.of(stored(path, nodes.get(path)));
    }
    List<StoredFile> all = new ArrayList<>();
    below(path).forEach((inner, node) -> all.add(stored(inner, node)));
    return all;
  }

  public synchronized List<StoredFile> children(String location) {
    int start = Locations.trimmed(location).length() + 1;
    Map<String, StoredFile> children = new LinkedHashMap<>();
    for (StoredFile inner : walk(location)) {
      int slash = inner.location().indexOf('/', start);
      String child = slash < 0 ? inner.location() : inner.location().substring(0, slash);
      children.putIfAbsent(child, slash < 0 ? inner : new StoredFile(child, true, 0, 0));
    }
    return List.copyOf(children.values());
  }

  public synchronized void write(String location, byte[] content) {
    createFolder(parent(location));
    nodes.put(location, new Node(content, clock.tick()));
  }

  public synchronized void createFolder(String folder) {
    if (like == Like.HDFS && folder.contains("/") && !nodes.containsKey(folder)) {
      createFolder(parent(folder));
      nodes.put(folder, new Node(null, clock.tick()));
    }
  }

  synchronized void rename(String from, String to) {
    createFolder(parent(to));
    nodes.put(to, nodes.remove(from));
  }

  public synchronized void delete(String location) {
    String path = Locations.trimmed(location);
    nodes.remove(path);
    below(path).clear();
  }

  /** Whether some file has this very content, which copies share. */
  public synchronized boolean holds(byte[] content) {
    return nodes.values().stream().anyMatch(node -> node.content() == content);
  }

  private Map<String, Node> below(String folder) {
    return nodes.subMap(folder + "/", folder + (char) ('/' + 1));
  }

  private static String parent(String location) {
    return location.substring(0, location.lastIndexOf('/'));
  }

  private static StoredFile stored(String location, Node node) {
    boolean folder = node.content() == null;
    return new StoredFile(location, folder, folder ? 0 : node.content().length, node.modified());
  }
}
