package dev.calve.service.notify;

import dev.calve.core.policy.Address;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.store.Hint;
import dev.calve.service.store.Leases;
import dev.calve.service.store.Notice;
import dev.calve.service.store.Stores;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the outbox's notices, on one replica at a time. Addresses are looked up as a digest leaves,
 * so mending one in the policy frees what waits for it. Not thread-safe.
 */
public final class Notifier {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);

  private final Stores stores;
  private final PolicyFile policy;
  private final ServiceSettings settings;
  private final Courier courier;

  /** An address that has just failed is not tried for every other owner too. */
  private final Map<Address, Failure> failures = new HashMap<>();

  private record Failure(String sentence, Instant retryAt) {}

  public Notifier(Stores stores, PolicyFile policy, ServiceSettings settings) {
    this.stores = stores;
    this.policy = policy;
    this.settings = settings;
    courier = new Courier(settings);
  }

  /** Sends one owner's digest, and says whether one was due. */
  public boolean sendNext() throws InterruptedException {
    Optional<Leases.Lease> taken =
        stores.notices().nextDigest().isEmpty()
            ? Optional.empty()
            : stores.leases().take("notices");
    if (taken.isEmpty()) {
      return false;
    }
    try (Leases.Lease lease = taken.get()) {
      send(stores.notices().nextDigest(), lease);
      return true;
    }
  }

  private void send(List<Notice> notices, Leases.Lease lease) throws InterruptedException {
    Map<Address, List<Notice>> digests = new LinkedHashMap<>();
    for (Notice notice : notices) {
      settings.addresses(policy.current(), notice.table(), notice.owner()).stream()
          .filter(address -> !notice.reached(address))
          .forEach(
              address -> digests.computeIfAbsent(address, unused -> new ArrayList<>()).add(notice));
    }
    Map<Notice, String> errors = new HashMap<>();
    for (Map.Entry<Address, List<Notice>> digest : digests.entrySet()) {
      Optional<String> error = deliver(digest.getValue(), digest.getKey());
      if (error.isPresent()) {
        digest.getValue().forEach(notice -> errors.putIfAbsent(notice, error.get()));
      } else {
        lease.fenced(() -> stores.notices().reached(digest.getValue(), digest.getKey()));
        stores.database().flush();
      }
    }
    lease.fenced(
        () -> {
          stores.notices().failed(errors);
          stores
              .notices()
              .sent(notices.stream().filter(notice -> !errors.containsKey(notice)).toList());
        });
    // A countdown begins, or the status must say why it does not.
    stores
        .reconcileQueue()
        .mark(
            notices.stream()
                .filter(notice -> notice.kind() != Notice.Kind.AFTER_CUTOVER)
                .filter(
                    notice ->
                        !errors.containsKey(notice) || !errors.get(notice).equals(notice.error()))
                .collect(Collectors.toMap(Notice::table, notice -> Hint.SWEPT, Hint::stronger)));
  }

  /** Empty if the digest has arrived. */
  private Optional<String> deliver(List<Notice> notices, Address address)
      throws InterruptedException {
    Failure last = failures.get(address);
    if (last != null && last.retryAt().isAfter(stores.clock().instant())) {
      return Optional.of(last.sentence());
    }
    try {
      courier.deliver(Digest.of(settings.engine().catalogName(), notices), address);
      failures.remove(address);
      return Optional.empty();
    } catch (IOException | IllegalArgumentException e) {
      String cause = Objects.requireNonNullElse(e.getMessage(), "it does not answer");
      String sentence =
          "A notice to %s failed, and is tried again: %s.".formatted(address, cause.strip());
      if (last == null) {
        LOG.warn("{}", sentence);
      }
      failures.put(
          address, new Failure(sentence, stores.clock().instant().plus(stores.notices().gather())));
      return Optional.of(sentence);
    }
  }
}
