package dev.calve.service.config;

import dev.calve.core.CalveException;
import dev.calve.core.Units;
import dev.calve.core.policy.Policy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The policy in force. An invalid edit keeps the last good one, and is reported. */
public final class PolicyFile {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyFile.class);

  private final @Nullable Path path;
  private volatile Policy policy;
  private volatile @Nullable String error;
  private @Nullable Policy lastRead;
  private byte[] lastContent = {};

  /** A mistake in the file is a usage error. */
  public PolicyFile(@Nullable Path path) {
    this.path = path;
    this.policy = path == null ? Policy.NONE : Policy.parse(read(path), path.toString());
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
   * twice, since half a file can be a valid policy that lacks the lines which limit a rule.
   */
  public synchronized boolean reload() {
    if (path == null) {
      return false;
    }
    Policy before = lastRead;
    try {
      byte[] content = read(path);
      // A policy that names every table of a warehouse is too long to parse each second.
      if (lastRead == null || !Arrays.equals(content, lastContent)) {
        lastRead = Policy.parse(content, path.toString());
        lastContent = content;
      }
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

  private static byte[] read(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] content = in.readNBytes(Policy.MAX_BYTES + 1);
      if (content.length > Policy.MAX_BYTES) {
        throw CalveException.usage("%s is larger than a policy may be, 3 MiB.".formatted(path));
      }
      return content;
    } catch (NoSuchFileException e) {
      throw CalveException.usage("The policy file %s does not exist.".formatted(path));
    } catch (IOException e) {
      throw CalveException.usage("The policy file %s cannot be read: %s".formatted(path, e));
    }
  }
}
