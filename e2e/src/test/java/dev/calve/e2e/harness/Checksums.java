package dev.calve.e2e.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Shows that files were neither changed, added nor removed. */
public final class Checksums {
  private Checksums() {}

  /** Of every file under a folder. */
  public static SortedMap<Path, String> of(Path folder) {
    try (Stream<Path> tree = Files.walk(folder)) {
      SortedMap<Path, String> checksums = new TreeMap<>();
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        checksums.put(
            file,
            HexFormat.of()
                .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file))));
      }
      return checksums;
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Of every file under a folder but those in calve's own folders. */
  public static SortedMap<Path, String> ofSources(Path folder) {
    SortedMap<Path, String> checksums = of(folder);
    checksums.keySet().removeIf(file -> folder.relativize(file).toString().contains("-calve/"));
    return checksums;
  }
}
