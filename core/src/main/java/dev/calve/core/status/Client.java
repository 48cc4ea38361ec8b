package dev.calve.core.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A job that reads or writes a table, as its OpenLineage events tell. The field names are public.
 *
 * @param ready whether it can use an Iceberg table
 * @param reason one sentence on how that is known
 */
public record Client(
    String namespace, String job, Direction role, Instant lastSeen, Ready ready, String reason) {

  /** What the job does with the table. One that does both is two clients. */
  public enum Direction {
    READER,
    WRITER;

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether a job can use an Iceberg table. */
  public enum Ready {
    YES,
    NO,
    UNKNOWN;

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The jobs that are not known to be ready, each once, as {@code namespace/job}. */
  public static List<String> unready(@Nullable List<Client> clients) {
    return clients == null
        ? List.of()
        : clients.stream()
            .filter(client -> client.ready != Ready.YES)
            .map(client -> client.namespace + "/" + client.job)
            .distinct()
            .sorted()
            .toList();
  }
}
