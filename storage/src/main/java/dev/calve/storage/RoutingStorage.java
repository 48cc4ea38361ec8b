package dev.calve.storage;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.settings.CalveSettings;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Hands each location to the store for its scheme, and turns failures into messages. */
final class RoutingStorage implements Storage {
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):/");

  private enum Kind {
    LOCAL,
    S3,
    HADOOP
  }

  /** Work on one store. */
  interface Call<T> {
    T on(Store store) throws IOException;
  }

  private interface Step {
    void on(Store store) throws IOException;
  }

  private final StorageSettings settings;
  private final Map<Kind, Store> stores = new ConcurrentHashMap<>();

  RoutingStorage(StorageSettings settings) {
    this.settings = settings;
    // Spark's readers rely on the login too, and may come first.
    if (CalveSettings.KERBEROS_KEYTAB.find(settings.conf()).isPresent()) {
      Kerberos.logIn(settings);
    }
  }

  @Override
  public List<StoredFile> children(String folder) {
    List<StoredFile> children = new ArrayList<>();
    run("list", folder, store -> store.children(folder, children::add));
    return children;
  }

  @Override
  public void walk(String folder, Consumer<StoredFile> visitor) {
    run("list", folder, store -> store.walk(folder, visitor));
  }

  @Override
  public Map<String, List<StoredFile>> walkTogether(String root, List<String> folders) {
    return root.isEmpty()
        ? Map.of()
        : call("list", root, store -> store.walkTogether(root, folders));
  }

  @Override
  public Optional<StoredFile> stat(String location) {
    return call("look at", location, store -> store.stat(location));
  }

  @Override
  public Optional<byte[]> read(String location) {
    return call("read", location, store -> store.read(location));
  }

  @Override
  public byte[] read(String location, long offset, int length) {
    return length == 0
        ? new byte[0]
        : call("read", location, store -> store.read(location, offset, length));
  }

  @Override
  public void write(String location, byte[] content) {
    run("write", location, store -> store.write(location, content));
  }

  @Override
  public boolean writeOnce(String location, byte[] content) {
    return call("write", location, store -> store.writeOnce(location, content));
  }

  @Override
  public void createFolderLike(String folder, String model) {
    String sameKind = kind(folder) == kind(model) ? model : folder;
    run("create", folder, store -> store.createFolderLike(folder, sameKind));
  }

  @Override
  public void delete(String location) {
    run("delete", location, store -> store.delete(location));
  }

  @Override
  public void copy(String from, String to) {
    if (stat(to).isEmpty()) {
      run("copy " + from + " to", to, store -> store.copy(store(from), file(from), to));
    }
  }

  @Override
  public boolean move(String from, String to) {
    return call(
        "move " + from + " to",
        to,
        store -> {
          try {
            return move(store(from), from, store, to);
          } catch (IOException | CalveException e) {
            if (stat(from).isPresent()) {
              throw e;
            }
            // Someone else made the same move meanwhile.
            return false;
          }
        });
  }

  private boolean move(Store source, String from, Store target, String to) throws IOException {
    // In this order, a rename by someone else never shows the file in both places.
    Optional<StoredFile> arrived = target.stat(to);
    StoredFile file = file(from);
    if (arrived.isPresent()) {
      requireCopy(source, file, target, arrived.get());
    }
    // The checksum goes first: a file can be read without one, but not with another file's.
    if (kind(from) == Kind.LOCAL && source.stat(checksum(from)).isPresent()) {
      move(checksum(from), checksum(to));
    }
    if (arrived.isEmpty()) {
      if (source == target && source.rename(from, to)) {
        return true;
      }
      target.copy(source, file, to);
      requireCopy(source, file, target, file(to));
    }
    source.deleteFile(from);
    return true;
  }

  private static void requireCopy(Store source, StoredFile file, Store target, StoredFile copy)
      throws IOException {
    if (copy.folder() || copy.size() != file.size()) {
      throw new IOException("a folder or a file of another size is there already.");
    }
    if (source == target && source.sameFile(file, copy)) {
      throw new IOException("both name the same file.");
    }
  }

  private StoredFile file(String location) throws IOException {
    StoredFile file = stat(location).orElseThrow(FileNotFoundException::new);
    if (file.folder()) {
      throw new IOException(location + " is a folder, not a file.");
    }
    return file;
  }

  private static String checksum(String file) {
    int name = file.lastIndexOf('/') + 1;
    return file.substring(0, name) + "." + file.substring(name) + ".crc";
  }

  @Override
  public void deleteIfEmpty(String folder) {
    run("delete", folder, store -> store.deleteIfEmpty(folder));
  }

  @Override
  public List<Finding> findings(String source, String destination) {
    List<Finding> findings = new ArrayList<>();
    for (String folder : List.of(source, destination)) {
      call("check", folder, store -> store.findings(folder)).stream()
          .filter(found -> !findings.contains(found))
          .forEach(findings::add);
    }
    if (kind(destination) == Kind.S3) {
      findings.add(
          Finding.warning(
              Code.ACCESS_GRANTS,
              "The table's metadata and new rows go to %s. IAM, bucket and Lake Formation grants on %s may not cover that prefix, and wider grants may expose it."
                  .formatted(destination, source),
              "Give the table's readers and writers, and nobody else, the same access to both."));
    } else if (kind(destination) == Kind.HADOOP) {
      findings.add(
          Finding.info(
              Code.ACCESS_GRANTS,
              "%s gets the group, mode and ACLs of the table's folder, but no Ranger or Sentry policy follows."
                  .formatted(destination),
              "If a policy names %s, add the new folder to it. With Ranger, altering the converted entry also needs RW Storage on Iceberg's storage handler."
                  .formatted(source)));
    }
    if (!PortablePaths.readable(destination)) {
      findings.add(
          Finding.blocker(
              Code.UNPORTABLE_PATH,
              "Iceberg's S3 client ends a key at # or ?, and could not use %s."
                  .formatted(destination),
              "Give a --root without these characters."));
    }
    return findings;
  }

  @Override
  public FileIO io() {
    return new StorageFileIO(settings, this);
  }

  @Override
  public void close() {
    for (Kind kind : Kind.values()) {
      Store store = stores.remove(kind);
      try {
        if (store != null) {
          store.close();
        }
      } catch (IOException e) {
        throw CalveException.failed("Cannot close the storage: " + CalveException.describe(e), e);
      }
    }
  }

  private void run(String action, String location, Step step) {
    call(
        action,
        location,
        store -> {
          step.on(store);
          return true;
        });
  }

  <T> T call(String action, String location, Call<T> call) {
    try {
      return call.on(store(location));
    } catch (IOException e) {
      String message = "Cannot %s %s: %s".formatted(action, location, reason(e));
      throw unreachable(e)
          ? CalveException.unavailable(message, e)
          : CalveException.failed(message, e);
    }
  }

  private Store store(String location) {
    return stores.computeIfAbsent(kind(location), this::open);
  }

  private Store open(Kind kind) {
    return switch (kind) {
      case LOCAL -> new LocalStore();
      case S3 -> new S3Store(settings);
      case HADOOP -> new HadoopStore(settings);
    };
  }

  private Kind kind(String location) {
    if (location.isBlank()) {
      throw CalveException.failed("A location is empty.");
    }
    String scheme =
        scheme(location)
            .or(
                () ->
                    settings
                        .hadoop("fs.defaultFS")
                        .flatMap(RoutingStorage::scheme)
                        .map(name -> name.equals("file") ? name : "default"))
            .orElse("file");
    return switch (scheme) {
      case "file" -> Kind.LOCAL;
      case "s3", "s3a", "s3n" -> Kind.S3;
      default -> Kind.HADOOP;
    };
  }

  private static Optional<String> scheme(String location) {
    Matcher scheme = SCHEME.matcher(location);
    return scheme.lookingAt()
        ? Optional.of(scheme.group(1).toLowerCase(Locale.ROOT))
        : Optional.empty();
  }

  private static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException || failure instanceof FileNotFoundException) {
      return "there is no such file.";
    }
    if (failure instanceof AccessDeniedException denied) {
      return "permission denied on %s.".formatted(denied.getFile());
    }
    if (failure instanceof FileSystemLoopException loop) {
      return "the link %s leads to a folder that contains it.".formatted(loop.getFile());
    }
    if (failure instanceof EOFException) {
      return "the file is shorter than expected.";
    }
    return CalveException.describe(failure);
  }

  private static boolean unreachable(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof ConnectException
            || failure instanceof SocketTimeoutException
            || failure instanceof UnknownHostException
            || unreachable(failure.getCause()));
  }
}
