package dev.calve.engine.spark.cluster;

import dev.calve.core.CalveException;
import dev.calve.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Copies this machine's jars to the runner's folder, for a driver that starts elsewhere. */
record StagedJars(RunnerSettings settings, Storage storage) {
  /** A URI as it is, or where a local file's copy lies. Each content is copied once. */
  String locate(String jar) {
    if (jar.contains(":/")) {
      return jar;
    }
    try {
      Path file = Path.of(jar);
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
        in.transferTo(OutputStream.nullOutputStream());
      }
      String copy =
          "%s/jars/%s-%s"
              .formatted(
                  settings.folder(),
                  HexFormat.of().formatHex(digest.digest(), 0, 8),
                  file.getFileName());
      if (storage.stat(copy).filter(stored -> stored.size() == file.toFile().length()).isEmpty()) {
        storage.write(copy, Files.readAllBytes(file));
      }
      return copy;
    } catch (IOException | NoSuchAlgorithmException e) {
      throw CalveException.failed("Cannot read the jar %s: %s".formatted(jar, e), e);
    }
  }

  /** The same for a list with commas, as in {@code spark.jars}. */
  String locateAll(String jars) {
    return Pattern.compile(",")
        .splitAsStream(jars)
        .map(String::strip)
        .map(this::locate)
        .collect(Collectors.joining(","));
  }
}
