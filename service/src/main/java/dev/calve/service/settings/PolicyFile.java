package dev.calve.service.settings;

import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.policy.Policy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The policy in force. An invalid edit keeps the last good one, and raises an alarm. */
public final class PolicyFile {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyFile.class);
  private static final int MAX_BYTES = 3 << 20;

  private final @Nullable Path path;
  private volatile Policy policy;
  private volatile @Nullable String error;
  private @Nullable Policy lastRead;

  /** A mistake in the file is a usage error. */
  public PolicyFile(@Nullable Path path) {
    this.path = path;
    this.policy = path == null ? Policy.NONE : read(path);
  }

  public Policy current() {
    return policy;
  }

  /** What is wrong with the file as it is now. */
  public Optional<String> error() {
    return Optional.ofNullable(error);
  }

  /**
   * Reads the file again, and says whether the policy changed. An edit counts once it has been read
   * twice, since half a file can be a valid policy that lacks the lines which hold it back.
   */
  public synchronized boolean reload() {
    if (path == null) {
      return false;
    }
    Policy before = lastRead;
    try {
      lastRead = read(path);
    } catch (CalveException e) {
      if (!Objects.equals(e.getMessage(), error)) {
        LOG.error("The last good policy stays in force. {}", e.getMessage());
      }
      error = e.getMessage();
      return false;
    }
    error = null;
    if (lastRead.equals(policy) || !lastRead.equals(before)) {
      return false;
    }
    policy = lastRead;
    LOG.info("The policy changed, and has {}.", Units.count(policy.rules().size(), "rule"));
    return true;
  }

  private static Policy read(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] content = in.readNBytes(MAX_BYTES + 1);
      if (content.length > MAX_BYTES) {
        throw CalveException.usage("%s is larger than a policy may be, 3 MiB.".formatted(path));
      }
      return Policy.parse(content, path.toString());
    } catch (NoSuchFileException e) {
      throw CalveException.usage("The policy file %s does not exist.".formatted(path));
    } catch (IOException e) {
      throw CalveException.usage("The policy file %s cannot be read: %s".formatted(path, e));
    }
  }
}
