package dev.calve.service.events;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.calve.core.status.Client;
import dev.calve.service.store.JobRun;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads OpenLineage run events: which job used which tables, and whether it has Iceberg. */
final class LineageEvents {
  private static final int MAX_NAME = 1_000;
  private static final String SESSION_CATALOG = "spark.sql.catalog.spark_catalog";
  private static final Pattern TRINO_QUERY = Pattern.compile("\\d{8}_\\d{6}_\\d{5,}_\\w{5}");
  private static final Pattern OWN_JOB = Pattern.compile("calve([-_][0-9a-f_]{20,})?");

  /** What lies below a table's folder: a partition, a glob or a data file. */
  private static final Pattern BELOW_TABLE =
      Pattern.compile("|.*[=*].*|.*\\.(parquet|orc|avro|csv|json|txt|gz)");

  private LineageEvents() {}

  /** Throws {@link UnreadableEventException}. A record may hold several events. */
  static List<JobRun> read(byte[] record, Instant now) {
    if (record.length > EventDecoder.MAX_RECORD_BYTES) {
      throw new UnreadableEventException(EventDecoder.TOO_LARGE);
    }
    JsonNode document = new EventJson().parse(record);
    List<JobRun> runs = new ArrayList<>();
    for (JsonNode event : document.isArray() ? document : List.of(document)) {
      // A dataset event describes a table, and no use of it.
      if (event.has("job") || !event.has("dataset")) {
        runs.add(run(event, now));
      }
    }
    runs.removeIf(run -> OWN_JOB.matcher(run.job()).matches());
    return runs;
  }

  private static JobRun run(JsonNode event, Instant now) {
    String namespace = name(event.at("/job/namespace"), "job.namespace");
    String job = name(event.at("/job/name"), "job.name");
    JsonNode run = event.path("run");
    // Spark reports each statement as a job, under a name that changes with the table's format.
    String application = run.at("/facets/parent/job/name").asText();
    if (!application.isEmpty() && job.startsWith(application + ".")) {
      job = application;
      run = run.at("/facets/parent/run");
    }
    List<JobRun.Use> uses = new ArrayList<>();
    datasets(event, "inputs").forEach(input -> uses.addAll(uses(input, Client.Direction.READER)));
    datasets(event, "outputs")
        .forEach(output -> uses.addAll(uses(output, Client.Direction.WRITER)));
    return new JobRun(
        namespace,
        TRINO_QUERY.matcher(job).matches() ? "queries" : job,
        EventJson.excerpt(run.path("runId").asText()),
        time(event.path("eventTime").asText(), now),
        verdict(event),
        uses);
  }

  private static String name(JsonNode value, String field) {
    if (!value.isTextual() || value.asText().isBlank()) {
      throw new UnreadableEventException(
          "This is no OpenLineage run event: it lacks " + field + ".");
    }
    if (value.asText().length() > MAX_NAME) {
      throw new UnreadableEventException(
          "The event's " + field + " is over 1,000 characters long.");
    }
    return value.asText().replaceAll("\\p{Cc}", " ").strip();
  }

  /** A time in the future would outrank every later event. */
  private static Instant time(String text, Instant now) {
    try {
      Instant time =
          DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneOffset.UTC).parse(text, Instant::from);
      return time.isAfter(now) ? now : time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time;
    } catch (DateTimeException e) {
      throw new UnreadableEventException(
          "The eventTime '%s' is not a time such as 2026-03-14T09:30:00Z."
              .formatted(EventJson.excerpt(text)));
    }
  }

  private static JsonNode datasets(JsonNode event, String field) {
    JsonNode datasets = event.path(field);
    if (event.hasNonNull(field) && !datasets.isArray()) {
      throw new UnreadableEventException("The event's " + field + " are not a list.");
    }
    return datasets;
  }

  private static List<JobRun.Use> uses(JsonNode dataset, Client.Direction role) {
    String namespace = dataset.path("namespace").asText();
    String name = dataset.path("name").asText();
    if (namespace.isEmpty() || name.isEmpty()) {
      throw new UnreadableEventException("A dataset lacks its namespace or its name.");
    }
    Set<String> names = new HashSet<>();
    for (JsonNode link : dataset.at("/facets/symlinks/identifiers")) {
      if (link.path("type").asText().equalsIgnoreCase("table")) {
        table(link.path("namespace").asText(), link.path("name").asText()).ifPresent(names::add);
      }
    }
    if (namespace.matches("(hive|thrift|trino|presto|awsathena)://.*|arn:[\\w-]+:glue:.*")) {
      table(namespace, name).ifPresent(names::add);
    } else if (names.isEmpty()
        && namespace.matches("(file|dbfs|hdfs|viewfs|s3[an]?|gs|abfss?|wasbs?)(:.*)?")) {
      names.add(folder(namespace, name));
    }
    return names.stream().map(used -> new JobRun.Use(used, role, iceberg(dataset))).toList();
  }

  /** Also takes {@code table/db/name}, a catalog in front, and a metadata table behind. */
  private static Optional<String> table(String namespace, String name) {
    String[] parts = name.replaceFirst("^table/([^/]+)/", "$1.").split("\\.", 4);
    boolean qualified =
        parts.length > 2
            && (namespace.matches("(trino|presto|awsathena)://.*")
                || parts[0].equals("spark_catalog"));
    int database = qualified ? 1 : 0;
    return parts.length < 2
        ? Optional.empty()
        : Optional.of(
            EventJson.tableName(
                    TextNode.valueOf(parts[database]), TextNode.valueOf(parts[database + 1]))
                .toString());
  }

  private static String folder(String namespace, String name) {
    List<String> parts = new ArrayList<>(List.of(name.replaceFirst("^/+", "").split("/", -1)));
    while (!parts.isEmpty() && BELOW_TABLE.matcher(parts.get(parts.size() - 1)).matches()) {
      parts.remove(parts.size() - 1);
    }
    return JobRun.folder(
        (namespace.contains(":") ? namespace : namespace + ":") + "/" + String.join("/", parts));
  }

  private static boolean iceberg(JsonNode dataset) {
    return dataset.at("/facets/catalog/framework").asText().equalsIgnoreCase("iceberg")
        || dataset.at("/facets/storage/storageLayer").asText().equalsIgnoreCase("iceberg");
  }

  /** Null unless the event proves something. That a job uses a Hive table proves nothing. */
  private static JobRun.@Nullable Verdict verdict(JsonNode event) {
    JsonNode facets = event.at("/run/facets");
    for (JsonNode found : facets.at("/debug/classpath/classDetails")) {
      if (found.path("className").asText().startsWith("org.apache.iceberg.")
          && !found.path("onClasspath").asBoolean(true)) {
        return new JobRun.Verdict(Client.Ready.NO, "Iceberg is not on its class path.");
      }
    }
    JsonNode properties = facets.at("/spark_properties/properties");
    String catalog = properties.path(SESSION_CATALOG).asText("").strip();
    if (catalog.matches("org\\.apache\\.iceberg\\..*|dev\\.calve\\.extension\\..*")) {
      return new JobRun.Verdict(Client.Ready.YES, "Its session catalog reads Iceberg.");
    }
    if (usesIcebergByPlainName(event)) {
      return new JobRun.Verdict(Client.Ready.YES, "It has used an Iceberg table.");
    }
    if (!catalog.isEmpty()) {
      return new JobRun.Verdict(
          Client.Ready.NO, "Its session catalog is %s.".formatted(EventJson.excerpt(catalog)));
    }
    boolean captured =
        List.of(
                properties
                    .path("spark.openlineage.capturedProperties")
                    .asText()
                    .split("\\s*,\\s*", -1))
            .contains(SESSION_CATALOG);
    return captured
        ? new JobRun.Verdict(Client.Ready.NO, "It does not set %s.".formatted(SESSION_CATALOG))
        : null;
  }

  /** A second Spark catalog for Iceberg does not help with a table that keeps its Hive name. */
  private static boolean usesIcebergByPlainName(JsonNode event) {
    return Stream.of("inputs", "outputs")
        .flatMap(field -> event.path(field).valueStream())
        .filter(LineageEvents::iceberg)
        .anyMatch(
            dataset ->
                dataset.at("/facets/catalog/name").asText("spark_catalog").equals("spark_catalog"));
  }
}
